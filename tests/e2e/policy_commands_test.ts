import assert from "node:assert/strict";
import { join } from "node:path";
import { pathExists } from "../../src/platform/files.ts";
import { RUNTIME_NAMES } from "../../src/runtimes/registry.ts";
import { Sandbox } from "../support/sandbox.ts";

/** The verdict, once the exit code and the output are seen to agree on it. */
async function check(box, args, command, options) {
  const { code, stdout, stderr } = await box.pablo(["policy:check", ...args, "--", command], options);
  assert.match(stdout, code === 0 ? /^allowed: \S/ : /^denied: \S/, stderr);
  assert.ok(code === 0 || code === 1);
  return stdout.split(":")[0];
}

Deno.test("policy:check judges a command with no home folder, configuration or repository", async () => {
  await using box = new Sandbox();
  delete box.env.HOME;
  assert.equal(await check(box, ["ci-analyst"], "git log --oneline | head -5"), "allowed");
  assert.equal(await check(box, ["pablo-ci-analyst"], "git -C . push"), "denied");
  assert.equal(await check(box, ["task-analyst"], "git log > notes.txt"), "denied");
  assert.equal(pathExists(join(box.root, "notes.txt")), false);
});

Deno.test("policy:check knows the commit command by each of its names", async () => {
  await using box = new Sandbox();
  for (const name of ["commit-and-pr", "/pablo-commit-and-pr"]) {
    assert.equal(await check(box, [name], "pablo task:state draft"), "allowed");
  }
  assert.equal(await check(box, ["pablo-commit-and-pr"], "gh pr ready"), "denied");
});

Deno.test("policy:check --cwd takes the branch that may be pushed from that worktree", async () => {
  await using box = new Sandbox();
  const { path } = await box.createRepository();
  await box.git(path, "worktree", "add", "--quiet", "-b", "shop-1", join(box.root, "task"));
  const push = "git push --force-with-lease --force-if-includes origin shop-1";
  assert.equal(await check(box, ["rebase-conflict-resolver", "--cwd", "task"], push), "allowed");
  assert.equal(await check(box, ["rebase-conflict-resolver", `--cwd=${path}`], push), "denied");
});

Deno.test("policy:check --project adds the allowed commands, below the explicit denies", async () => {
  await using box = new Sandbox();
  box.writeProject({ name: "shop", path: box.root }, { agents: { allow_commands: { analysts: ["npm test", "git"] } } });
  assert.equal(await check(box, ["ci-analyst"], "npm test"), "denied");
  assert.equal(await check(box, ["ci-analyst", "--project", "shop"], "npm test"), "allowed");
  assert.equal(await check(box, ["ci-analyst", "--project", "shop"], "git push"), "denied");
  assert.equal(await check(box, ["rebase-conflict-resolver", "--project", "shop"], "npm test"), "denied");
});

Deno.test("policy:check follows an overridden profile, and gives no verdict from a broken one", async () => {
  await using box = new Sandbox();
  const profile = box.data("templates/agents/shared/analysts.frontmatter.md");
  box.write(profile, 'permissions:\n  - { action: shell, resource: "git status *", effect: allow }\n');
  assert.equal(await check(box, ["ci-analyst"], "git log"), "denied");
  box.write(profile, 'permissions:\n  - { action: shell, resource: "*", effect: permit }\n');
  const { code, stdout, stderr } = await box.pablo(["policy:check", "ci-analyst", "--", "git log"]);
  assert.deepEqual([code, stdout], [1, ""]);
  assert.ok(stderr.startsWith(`pablo: ${profile}:2: unknown effect "permit"`), stderr);
});

Deno.test("policy:check gives the same JSON with and without the -- separator", async () => {
  await using box = new Sandbox();
  const direct = await box.pablo(["policy:check", "--format=json", "pablo-ci-analyst", "--", "git", "push"]);
  assert.deepEqual(await box.pablo(["policy:check", "ci-analyst", "git push", "--format", "json"]), direct);
  const { reason, ...rest } = JSON.parse(direct.stdout);
  assert.deepEqual(rest, { agent: "ci-analyst", command: "git push", allowed: false, verdict: "denied" });
  assert.match(reason, /git push/);
  assert.equal(direct.code, 1);
});

Deno.test("policy:check exits 2 on a usage error, so that it is not taken for a verdict", async () => {
  await using box = new Sandbox();
  for (
    const [args, message] of [
      [["ci-analist", "--", "ls"], /Cannot find agent "ci-analist"; did you mean "ci-analyst"/],
      [["ci-analyst", "--"], /missing required argument 'command'/],
      [["ci-analyst", "--", " "], /The command to check is empty/],
      [["ci-analyst", "--", "sh", "-c", "git push"], /Cannot tell how the command was quoted/],
      [["ci-analyst", "--cwd", "nowhere", "--", "ls"], /"nowhere": it is not a folder/],
      [["ci-analyst", "--format=xml", "--", "ls"], /Choose from/],
    ]
  ) {
    const { code, stdout, stderr } = await box.pablo(["policy:check", ...args]);
    assert.match(stderr, message);
    assert.deepEqual([code, stdout], [2, ""]);
  }
});

Deno.test("policy:show lists each rule with how every runtime enforces it", async () => {
  await using box = new Sandbox();
  const { agent, rules } = await box.pabloJson(["policy:show", "pablo-pr-feedback", "--format=json"]);
  assert.equal(agent, "pr-feedback");
  for (const rule of rules) assert.deepEqual(Object.keys(rule.runtimes), RUNTIME_NAMES);
  const push = rules.find(({ resource }) => resource === "git push *");
  assert.match(push.source, /^agents\/shared\/analysts\.frontmatter\.md:\d+$/);

  const text = await box.pabloOk(["policy:show", "pr-feedback"]);
  assert.equal(text.match(/^(allow|deny) /gm).length, rules.length);
  assert.match(text, /^deny {2}shell git push \*\n.*\n {2}Claude Code .*Bash\(git push \*\)/m);
});

Deno.test("policy:show marks a rule that a runtime cannot express", async () => {
  await using box = new Sandbox();
  box.write(
    box.data("templates/agents/shared/analysts.frontmatter.md"),
    'permissions:\n  - { action: shell, resource: "git *", effect: allow }\n' +
      '  - { action: shell, resource: "git * push", effect: deny }\n',
  );
  const text = await box.pabloOk(["policy:show", "ci-analyst", "--runtime", "copilot"]);
  assert.match(text, /deny {2}shell git \* push\n {2}Copilot CLI +NOT ENFORCEABLE: .*frontmatter\.md:3/);
  assert.doesNotMatch(text, /OpenCode/);
});
