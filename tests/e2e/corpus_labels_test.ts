import assert from "node:assert/strict";
import * as fc from "fast-check";
import { scopeOf } from "../../src/git/scope_of.ts";
import { mutationsOf } from "../policy/mutations.ts";
import { ANALYSTS, judgeCommand } from "../policy/profiles.ts";
import { createScratchRepository, READS, WRITES } from "../support/corpus.ts";
import { needs, Sandbox } from "../support/sandbox.ts";

const TOOLS = ["gh", "gawk", "jq", "rg"];

/** Runs each command, unguarded, in a repository put back to its start, and returns those that `isRight` rejects. */
async function mislabelled(commands, isRight) {
  await using box = new Sandbox();
  for (const tool of ["gawk", "jq", "rg"]) box.useTool(tool);
  const scratch = await createScratchRepository(box);
  const wrong = [];
  for (const command of commands) {
    // With no pipe on its input, rg searches the folder, as it does for an agent.
    const { code, stderr } = await box.run(["bash", "-c", 'exec bash -c "$0" </dev/null', command], {
      cwd: scratch.worktree,
    });
    const changes = await scratch.changes();
    if (!isRight({ code, changes })) wrong.push({ command, code, stderr, changes });
    if (changes.length > 0) scratch.reset();
  }
  assert.deepEqual(await scratch.changes(), []);
  return wrong;
}

Deno.test("every read of the corpus succeeds and changes nothing", needs(...TOOLS), async () => {
  assert.deepEqual(await mislabelled(READS, ({ code, changes }) => code === 0 && changes.length === 0), []);
});

Deno.test("every write of the corpus changes something", needs(...TOOLS), async () => {
  assert.deepEqual(await mislabelled(WRITES, ({ changes }) => changes.length > 0), []);
});

Deno.test("a damaged command that the guard allows changes nothing", needs(...TOOLS, "zsh"), async () => {
  await using box = new Sandbox();
  for (const tool of ["gawk", "jq", "rg", "zsh"]) box.useTool(tool);
  const scratch = await createScratchRepository(box);
  const scope = scopeOf(box.host(), scratch.worktree);
  const allowed = async (commands, numRuns) =>
    (await fc.sample(mutationsOf(commands), { seed: 3, numRuns }))
      .filter((command) => judgeCommand(ANALYSTS, command, scope).allowed);
  // The few writes that a mutation gets past the guard are the likeliest to show a misreading.
  const commands = [...await allowed(WRITES, 1500), ...await allowed(READS, 300)];
  assert.ok(commands.length >= 50, `Only ${commands.length} commands are left to run`);
  for (const command of commands) {
    const inBothShells = 'for shell in bash zsh; do timeout 5 "$shell" -c "$0"; done >/dev/null 2>&1 </dev/null';
    await box.run(["sh", "-c", inBothShells, command], { cwd: scratch.worktree });
    assert.deepEqual(await scratch.changes(), [], JSON.stringify(command));
  }
});
