import assert from "node:assert/strict";
import { COMMAND_GROUPS } from "../../src/cli/command_groups.ts";
import { toolsOf } from "../../src/mcp/tools.ts";

const COMMANDS = COMMAND_GROUPS.flatMap(({ commands }) => commands);

Deno.test("every input of a tool is an argument or option of its command, and none overrides a refusal", () => {
  for (const { command, input } of toolsOf("full")) {
    const { arguments: positional = [], options = [] } = COMMANDS.find(({ name }) => name === command);
    const known = [
      ...positional.map(({ syntax }) => /\w+/.exec(syntax)[0]),
      ...options.map(({ flags }) => /--([\w-]+)/.exec(flags)[1]),
    ].filter((name) => !["yes", "discard-changes", "force"].includes(name));
    const given = Object.keys(input).filter((name) => name !== "folder").map((name) => name.replaceAll("_", "-"));
    assert.deepEqual(given.filter((name) => !known.includes(name)), [], command);
  }
});

Deno.test("the full toolset has every task and sync command that needs no terminal, but task:yolo", () => {
  const offered = toolsOf("full").map(({ command }) => command);
  const missing = COMMANDS.map(({ name }) => name).filter((name) =>
    /^(task|sync):/.test(name) && !offered.includes(name)
  );
  // Only the user may let PABLO ship by itself.
  assert.deepEqual(missing, ["task:work", "task:switch", "task:open", "task:yolo"]);
});
