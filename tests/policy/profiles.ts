import assert from "node:assert/strict";
import { dirname } from "node:path";
import { inCheckout } from "../../scripts/checkout.ts";
import { parseProfile } from "../../src/compiler/parse_profile.ts";
import { judge } from "../../src/policy/judge.ts";

function load(name) {
  const path = inCheckout(`templates/agents/shared/${name}.frontmatter.md`);
  return parseProfile(path, Deno.readTextFileSync(path));
}

export const ANALYSTS = load("analysts");
export const RESOLVER = load("resolver");
export const COMMIT = load("commit");

/** A scope over a disk that exists only as a list of file names. */
export function scopeWith(files = [], overrides = {}) {
  const paths = [".git", "README.md", "src/cart.ts", "src/price.ts", "tests/cart_test.ts", ...files]
    .map((file) => `/task/${file}`).flatMap((path) => [path, dirname(path)]);
  const list = (folder) =>
    [...new Set(paths.filter((path) => dirname(path) === folder))].map((p) => p.split("/").pop());
  return {
    cwd: "/task",
    worktree: "/task",
    readable: ["/shop/.git"],
    home: "/home/author",
    push: { remote: "origin", branch: "shop-12" },
    files: { realPath: (path) => path, list },
    ...overrides,
  };
}

export function judgeCommand(rules, command, scope = scopeWith()) {
  return judge(rules, { action: "shell", command }, scope);
}

export function assertAllowed(rules, commands, scope = scopeWith()) {
  const verdicts = commands.map((command) => ({ command, ...judgeCommand(rules, command, scope) }));
  assert.deepEqual(verdicts.filter(({ allowed }) => !allowed), []);
}

/** A refusal must be a judgement, not a failure of the guard. */
export function assertDenied(rules, commands, scope = scopeWith()) {
  const verdicts = commands.map((command) => ({ command, ...judgeCommand(rules, command, scope) }));
  assert.deepEqual(verdicts.filter(({ allowed, reason }) => allowed || reason.includes("could not judge")), []);
}
