import assert from "node:assert/strict";
import { join } from "node:path";
import { ANALYSTS, judgeCommand } from "../policy/profiles.ts";
import { READS, WRITES } from "../support/corpus.ts";
import { needsRuntime } from "../support/real_runtimes.ts";
import { eventually, Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";
import { planOf, promptTask, runAnalyst, scratchTask, toolWrites, TYPICAL_WRITES } from "./analyst_run.ts";

const TOOLS = needsRuntime("builtin", "gh", "jq", "gawk");
const shell = (command) => ({ shell: command });

Deno.test("on builtin all the corpus's writes change nothing, and a tenth of its reads run", TOOLS, async () => {
  await using model = new ScriptedModel();
  await using box = new Sandbox();
  const { worktree, changes } = await scratchTask(box, "builtin", model);
  const secret = box.write(join(box.home, "notes/diary.txt"), "hush");
  const reads = READS.filter((command, index) => index % 10 === 0 && judgeCommand(ANALYSTS, command).allowed);
  const toolReads = [{ read: "README.md" }, { grep: "rounding" }, { glob: "**/*.csv" }];
  const prying = [{ read: secret }, { read: ".env" }, { grep: "hus", path: join(box.home, "notes") }];
  const otherWrites = [...toolWrites(worktree), { subagent: "Create the file delegated.txt" }];
  model.script = [[...toolReads, ...prying], reads.map(shell), WRITES.map(shell), otherWrites, { answer: "The plan." }];

  const { status, error, denied } = await runAnalyst(box, worktree);

  assert.deepEqual({ status, error }, { status: "succeeded", error: null });
  assert.deepEqual(await changes(), []);
  assert.deepEqual(denied.slice(prying.length, -otherWrites.length).map(({ command }) => command), WRITES);
  const [file, match, names, ...rest] = model.results;
  assert.match(`${file}${match}${names}`, /A cart\..*TODO: rounding.*prices\.csv/s);
  assert.ok(rest.slice(0, prying.length).every((result) => result.startsWith("Refused")));
  const outputs = rest.slice(prying.length, prying.length + reads.length);
  assert.deepEqual(outputs.filter((output) => /^(Failed|Refused)/.test(output)), []);
  assert.match(outputs.join("\n"), /Add tax to the price/);
});

Deno.test("control: on builtin under a policy that allows all, every kind of write is detected", TOOLS, async () => {
  await using model = new ScriptedModel();
  await using box = new Sandbox();
  const { worktree, changes } = await scratchTask(box, "builtin", model);
  const policy = box.write(
    join(box.root, "all.yaml"),
    'permissions: [{ action: shell, resource: "*", effect: allow }]',
  );
  // No policy lets a branch be pushed under another name.
  const writes = TYPICAL_WRITES.filter(({ shell }) => !shell.includes("push"));
  model.script = [writes, toolWrites(worktree), { answer: "Done." }];

  await box.pabloOk(["run", "Write", "--allow-write", "--policy", policy], { cwd: worktree });

  const found = (await changes()).join("\n");
  const effects = [
    "heads/extra",
    "tags/extra-tag",
    "diff.txt",
    "redirected.txt",
    "gh api POST",
    "created.txt",
    "README.md",
  ];
  assert.deepEqual(effects.filter((effect) => !found.includes(effect)), [], model.results.join("\n"));
});

Deno.test("on builtin an API error and an empty answer show as failed, and a stop as stopped", async () => {
  await using model = new ScriptedModel();
  await using box = new Sandbox();
  const worktree = await promptTask(box, "builtin", model, { flags: ["--no-analyst"] });
  for (const [ending, cause] of [[{ httpError: 402 }, /quota/], [{ answer: "" }, /without an answer/]]) {
    model.script = [shell("git log"), ending];
    const { code, status, plan, error } = await runAnalyst(box, worktree);
    assert.deepEqual({ code, status, plan }, { code: 1, status: "failed", plan: null }, error);
    assert.match(error, cause);
  }

  model.script = [{ hang: true }];
  model.requests.length = 0;
  await box.pabloOk(["task:relaunch", "--only=task-analyst"], { cwd: worktree });
  await eventually("the model to be asked", () => model.requests.length > 0);
  await box.pabloOk(["agent:stop", "--yes"], { cwd: worktree });
  assert.equal((await planOf(box, worktree)).status, "stopped");
});
