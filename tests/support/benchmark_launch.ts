// Prints the processor time from a poll that sees red to the model's first request, and that of Claude Code by itself.
import assert from "node:assert/strict";
import { median } from "../../scripts/benchmark/measure.ts";
import { listFolder } from "../../src/platform/files.ts";
import { PABLO } from "./sandbox.ts";
import { openShop } from "./shop.ts";

const ROUNDS = 9;
const TICK_MS = 10;
/** A supervisor outlives its poll. This adopts it (PR_SET_CHILD_SUBREAPER), and ends when all of them have. */
const ADOPTING_PARENT = `import ctypes, os, subprocess, sys
ctypes.CDLL(None).prctl(36, 1)
subprocess.run(sys.argv[1:], check=True)
try:
  while True: os.wait()
except ChildProcessError: pass`;

function statOf(pid) {
  try {
    return Deno.readTextFileSync(`/proc/${pid}/stat`).split(") ").at(-1).split(" ").map(Number);
  } catch {
    // It has just ended.
    return null;
  }
}

/** Of all that `root` has started, whether it has ended or not. */
function processorMsBelow(root) {
  const processes = listFolder("/proc").filter(({ name }) => /^\d+$/.test(name)).flatMap(({ name }) => {
    const fields = statOf(name);
    return fields
      ? [{ pid: Number(name), parent: fields[1], own: fields.slice(11, 13), ended: fields.slice(13, 15) }]
      : [];
  });
  const ticksBelow = ({ pid, ended }) => [
    ...ended,
    ...processes.filter(({ parent }) => parent === pid).flatMap((child) => [...child.own, ...ticksBelow(child)]),
  ];
  // Each count is rounded down, by half a tick on average.
  return ticksBelow(processes.find(({ pid }) => pid === root))
    .reduce((sum, ticks) => sum + (ticks && ticks + 0.5) * TICK_MS, 0);
}

async function untilFirstRequest({ box, model }, argv, options) {
  let first;
  const child = box.spawn(["python3", "-c", ADOPTING_PARENT, ...argv], options);
  model.script = [({ prompt }) => {
    first ??= { ms: processorMsBelow(child.pid), prompt };
    return { answer: "The plan." };
  }];
  const { success, stderr } = await child.output();
  assert.ok(success, new TextDecoder().decode(stderr));
  assert.match(first?.prompt ?? "", /Error: no hat/);
  return first.ms;
}

// In place of the tests' settings, the defaults: with those, PABLO first finds out whether Remote Control can be had.
await using shop = await openShop({ program: "claude", config: { claude_code: {} } });
const issue = shop.repository.openIssue({ title: "Keep the hat" });
const task = await shop.start("--project=shop", "--no-analyst", String(issue.number));
const cwd = task.worktree_path;
await shop.push(task);
const pull = shop.repository.openPullRequest(task.branch, { draft: true });

const rounds = [];
for (let round = 0; round <= ROUNDS; round++) {
  await shop.push(task);
  await shop.box.pabloOk(["task:state", "draft"], { cwd });
  pull.check("unit", "FAILURE", { log: "Error: no hat" });
  rounds.push([
    await untilFirstRequest(shop, [PABLO, "internal:poll", "--", "shop", task.branch]),
    await untilFirstRequest(shop, ["claude", "-p", "--model", "sonnet"], { cwd, stdin: "Error: no hat" }),
  ]);
}
// The first round fills the caches.
const medians = [0, 1].map((index) => median(rounds.slice(1).map((times) => times[index])));
await Deno.stdout.write(new TextEncoder().encode(`${JSON.stringify(medians)}\n`));
