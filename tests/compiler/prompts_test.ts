import assert from "node:assert/strict";
import { join } from "node:path";
import { COMMAND_GROUPS } from "../../src/cli/command_groups.ts";
import { builtInAgentSet } from "../../src/compiler/built_in_agent_set.ts";
import { TRACKER_NAMES } from "../../src/domain/tracker_name.ts";
import { scopeOf } from "../../src/git/scope_of.ts";
import { judge } from "../../src/policy/judge.ts";
import { Sandbox } from "../support/sandbox.ts";

const { agents, commands, skills } = builtInAgentSet(TRACKER_NAMES);

const VALUES = { branch: "shop-1", push_remote: "origin", remote: "origin", target: "origin/main", path: "README.md" };

/** The commands that a prompt tells its model to run, with sample values for the blanks. */
function commandsIn(prompt) {
  const blocks = [...prompt.matchAll(/^( *)```sh\n(.*?)\n *```/gms)]
    .map(([, indent, block]) => block.replace(new RegExp(`^${indent}`, "gm"), ""));
  const spans = prompt.replace(/```.*?```/gs, "").match(/(?<=`)(\w+=\S+ )?(git|gh|glab|tea|acli|linear) [^`]+(?=`)/g) ??
    [];
  return [...blocks, ...spans].map((command) => command.replace(/<([\w-]+)>/g, (_, blank) => VALUES[blank] ?? "12"));
}

for (const { name, prompt, rules, context = [] } of [...agents, ...commands]) {
  Deno.test(`the guard allows every command that ${name} is told to run`, async () => {
    await using box = new Sandbox();
    box.write(join(box.root, "README.md"), "");
    const scope = scopeOf(box.host(), box.root, { push: { remote: "origin", branch: "shop-1" } });
    const told = [...commandsIn(prompt), ...context.map(({ command }) => `${command} 2>&1 || true`)];
    assert.ok(told.length >= 3);
    const refusals = told.map((command) => ({ command, ...judge(rules, { action: "shell", command }, scope) }));
    assert.deepEqual(refusals.filter(({ allowed }) => !allowed), []);
  });
}

Deno.test("every pablo command and flag that the prompts name exists", () => {
  const specs = COMMAND_GROUPS.flatMap((group) => group.commands);
  const named = [
    ...[...agents, ...commands, ...skills].flatMap(({ prompt }) => prompt.match(/(?<=`)pablo [^`]+(?=`)/g) ?? []),
    ...commands.flatMap(({ context }) => context.map(({ command }) => command)).filter((text) => /^pablo /.test(text)),
  ];
  assert.ok(named.length > 10);
  const unknown = named.filter((text) => {
    const spec = specs.find(({ name }) => name === text.split(" ")[1]);
    const flags = ["--help", ...spec?.options?.flatMap(({ flags }) => flags.match(/--[\w-]+/g)) ?? []];
    return !spec || (text.match(/--[\w-]+/g) ?? []).some((flag) => !flags.includes(flag));
  });
  assert.deepEqual(unknown, []);
});
