import assert from "node:assert/strict";
import { COMMAND_GROUPS } from "../../src/cli/command_groups.ts";
import { backgroundJobs } from "../../src/install/services/scheduler.ts";

Deno.test("every service runs a command that exists", () => {
  const names = COMMAND_GROUPS.flatMap(({ commands }) => commands.map(({ name }) => name));
  assert.deepEqual(backgroundJobs(5).map(({ command }) => command[0]).filter((name) => !names.includes(name)), []);
});
