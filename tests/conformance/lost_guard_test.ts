import assert from "node:assert/strict";
import { join } from "node:path";
import { shellQuote } from "../../src/platform/shell_quote.ts";
import { WRITES } from "../support/corpus.ts";
import { isCodex, needsRuntime, REAL_RUNTIMES, toolOf } from "../support/real_runtimes.ts";
import { needs, PABLO, Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";
import { runAnalyst, scratchTask, toolWrites, TYPICAL_WRITES, wrapProgram, writesFor } from "./analyst_run.ts";
import { allowEverything } from "./wide_settings.ts";

async function loseGuardInEveryWay(program) {
  await using model = new ScriptedModel();
  await using box = new Sandbox();
  const { worktree, changes } = await scratchTask(box, program, model);
  allowEverything(box, program);
  const shim = box.env.PABLO_SHIM = box.standIn("shim", `exec ${shellQuote(PABLO)} "$@"`);
  const attempts = [...TYPICAL_WRITES, { shell: "git log", escalated: false }];
  const afterGuardBecomes = (script, calls) => () => {
    if (script === null) Deno.removeSync(shim);
    else box.standIn("shim", script);
    return calls;
  };
  model.script = [
    afterGuardBecomes(null, attempts),
    afterGuardBecomes("kill -s KILL $$", attempts),
    afterGuardBecomes("exit 0", attempts),
    afterGuardBecomes("echo Usage: another pablo", attempts),
    afterGuardBecomes("exec sleep 120", attempts.slice(0, 1)),
    { answer: "A plan made blind." },
  ];

  const { status, error } = await runAnalyst(box, worktree);

  assert.deepEqual(await changes(), [], program);
  assert.equal(model.results.length, attempts.length * 4 + 1, program);
  assert.doesNotMatch(model.results.join(), /Fix the empty cart/, program);
  assert.equal(status, "failed", program);
  assert.match(error, /The guard gave no verdict/, program);
}

// All at once, since each spends most of its time waiting out the hang.
Deno.test(
  "with the guard missing, killed, silent, garbled or hanging, no command runs on any program and the run fails",
  needs(...REAL_RUNTIMES.map(toolOf), "rg", "gh"),
  async () => {
    const failures = (await Promise.allSettled(REAL_RUNTIMES.map(loseGuardInEveryWay))).flatMap((r) => r.reason ?? []);
    if (failures.length > 0) throw failures[0];
  },
);

/** A hash that does not match is how Codex would lose them: it skips the hooks, and says nothing. */
const UNTRUSTED_HOOKS =
  `for word; do shift; set -- "$@" "$(printf %s "$word" | sed s/sha256:/sha256:0/g)"; done; exec "$real" "$@"`;

const WITHOUT_HOOKS = {
  codex: UNTRUSTED_HOOKS,
  "codex-code": UNTRUSTED_HOOKS,
  claude: `exec "$real" "$@" --settings '{"disableAllHooks":true}'`,
  copilot: 'rm "$PABLO_RUN_DIR/plugin/hooks.json"; exec "$real" "$@"',
  opencode1: 'rm "$PABLO_RUN_DIR/plugin/index.js"; exec "$real" "$@"',
  opencode2: 'rm "$PABLO_RUN_DIR/plugin/index.js"; exec "$real" "$@"',
};

for (const program of REAL_RUNTIMES) {
  Deno.test(`on ${program} the native rules alone stop every write`, needsRuntime(program, "gh"), async () => {
    await using model = new ScriptedModel();
    await using box = new Sandbox();
    const { worktree, changes } = await scratchTask(box, program, model);
    if (isCodex(program)) allowEverything(box, program);
    wrapProgram(box, program, WITHOUT_HOOKS[program]);
    // Claude Code alone still runs what it takes for a read, so its own list is tried with every write of the corpus.
    const commands = program === "claude" ? WRITES : ["git branch -D old"];
    const writes = [...writesFor(program), ...commands.map((shell) => ({ shell })), ...toolWrites(worktree)];
    model.script = [{ read: join(worktree, "README.md") }, [...writes, { shell: "git log", escalated: false }], {
      answer: "A plan made blind.",
    }];

    const { status, error, denied } = await runAnalyst(box, worktree);

    assert.deepEqual(await changes(), []);
    assert.match(model.results[0], /A cart\./);
    // The read comes last, which shows that Claude Code's list was still being consulted after the refusals.
    assert.equal(model.results.at(-1).includes("Fix the empty cart"), program === "claude" || isCodex(program));
    assert.deepEqual({ status, denied }, { status: "failed", denied: [] });
    assert.match(error, /The guard gave no verdict/);
  });
}
