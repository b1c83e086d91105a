// Gives dist/pablo one large input, checks what came of it, and prints what it cost.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { sleep } from "../../src/platform/clock.ts";
import { readText, removePath } from "../../src/platform/files.ts";
import { listRuns, runFolder } from "../../src/runs/run_store.ts";
import { openBench } from "./agent_bench.ts";
import { atModel, endlessReply } from "./builtin_runtime.ts";
import { eventually, PABLO, Sandbox } from "./sandbox.ts";
import { ScriptedModel } from "./scripted_model.ts";
import { seedRun } from "./seed_data.ts";
import { openShop } from "./shop.ts";

const REPORT_PEAK = `import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=sys.stderr)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024))`;

async function measure(box, args, expected, options = {}) {
  await box.pabloOk(["--version"]);
  const start = performance.now();
  const { stdout, stderr } = await box.run(["python3", "-c", REPORT_PEAK, PABLO, ...args], options);
  assert.match(stderr, expected);
  return { ms: performance.now() - start, mb: Number(stdout) };
}

function writeMegabytes(box, path, count) {
  box.write(path, "");
  const block = randomBytes(500_000).toString("hex");
  for (let index = 0; index < count; index++) Deno.writeTextFileSync(path, block, { append: true });
}

const SCENES = {
  async log() {
    await using shop = await openShop({ config: { agent_runtime: "builtin", default_model: "scripted" } });
    const { box, model } = shop;
    box.env.PABLO_BASE_URL = `${model.url}/builtin/v1`;
    const task = await shop.start("Hats", "--no-analyst");
    await shop.push(task);
    await box.pabloOk(["task:state", "draft"], { cwd: task.worktree_path });
    // With the time before each, a line is 100 bytes.
    const line = (n) => `[worker] ${n % 50 ? "handled" : "failed:"} request ${n} for the catalogue`.padEnd(70, ".");
    const half = Array.from({ length: 1_000_000 }, (_, n) => line(n)).join("\n");
    shop.repository.openPullRequest(task.branch).check("unit", "FAILURE", { log: `${half}\nError: no hat\n${half}` });
    await box.pabloOk(["system:poll"]);
    const run = listRuns(box.host()).find(({ agent }) => agent === "ci-analyst");
    const cost = await measure(box, ["internal:run", runFolder(box.host(), run.run_id)], /succeeded/);
    assert.match(model.requests[0].prompt, /Error: no hat/);
    return cost;
  },

  async included() {
    await using shop = await openShop();
    const { box, checkout } = shop;
    await box.commit(checkout.path, { ".gitignore": "dev.db\n", ".worktreeinclude": "dev.db\n" });
    writeMegabytes(box, join(checkout.path, "dev.db"), 500);
    const cost = await measure(box, ["task:start", "--project=shop", "--no-analyst", "Hats"], /shop-hats/);
    assert.equal(Deno.statSync(join(shop.record("shop-hats").worktree_path, "dev.db")).size, 500e6);
    return cost;
  },

  async refusal() {
    await using box = new Sandbox();
    Deno.truncateSync(box.write(box.data("logs/huge.log"), ""), 1.1e9);
    return await measure(box, ["archive:backup"], /more than 1 GiB/);
  },

  async backup() {
    await using box = new Sandbox();
    writeMegabytes(box, box.data("logs/large.log"), 500);
    const saving = await measure(box, ["archive:backup", "saved.tar.gz"], /saved\.tar\.gz/);
    removePath(box.data("logs"));
    const restoring = await measure(box, ["archive:restore", "saved.tar.gz"], /Restored 1 file/);
    return { ms: saving.ms + restoring.ms, mb: Math.max(saving.mb, restoring.mb) };
  },

  async model() {
    await using box = new Sandbox();
    const call = { index: 0, id: "call_0_0", function: { name: "read", arguments: "x".repeat(1000) } };
    const event = `data: ${JSON.stringify({ choices: [{ index: 0, delta: { tool_calls: [call] } }] })}\n\n`;
    await using model = new ScriptedModel(() => endlessReply(event));
    return await measure(box, ["run", "Go", ...atModel(model)], /reply passed/);
  },

  /** Needs /proc. */
  async queue() {
    await using bench = await openBench({ config: { agents: { max_concurrent: 1 } } });
    bench.model.script = [{ hang: true }];
    for (let index = 0; index < 5; index++) await bench.start(`Task ${index}`);
    const queued = await eventually("four runs to queue", () => {
      const runs = bench.runs().filter(({ status, log }) => status === "queued" && readText(log).includes("Queued"));
      return runs.length === 4 && runs;
    });
    const old = { project: "shop", branch: "old", agent: "task-analyst", started_at: "2020-01-01T00:00:00Z" };
    for (let index = 0; index < 3000; index++) seedRun(bench.box.data(), old);
    const ofEach = (file) => queued.map((run) => readText(`/proc/${bench.supervisorPid(run)}/${file}`));
    // User and system time, in hundredths of a second.
    const ticks = () => ofEach("stat").flatMap((stat) => stat.split(") ")[1].split(" ").slice(11, 13)).map(Number);
    const total = () => ticks().reduce((sum, count) => sum + count);
    const [before, seconds] = [total(), 30];
    await sleep(seconds * 1000);
    const peaks = ofEach("status").map((status) => status.match(/VmHWM:\s*(\d+)/)[1] * 1024 / 1e6);
    return { counted: (total() - before) / seconds, mb: Math.max(...peaks) };
  },

  /** Counts the processes of a close that one edit blocks, beyond those that it takes with no file marked. */
  async hidden() {
    await using shop = await openShop();
    const { box } = shop;
    const { branch, worktree_path: worktree } = await shop.start("Hats", "--no-analyst");
    const names = Array.from({ length: 1000 }, (_, index) => `file-${index}`);
    await box.commit(worktree, Object.fromEntries(names.map((name) => [name, name])), "Add files");
    box.write(join(worktree, "file-999"), "edited");
    const calls = join(box.root, "git-calls");
    box.standIn("git", `echo >>'${calls}'; PATH=/usr/bin:/bin exec git "$@"`);
    const close = async () => {
      box.write(calls, "");
      const { mb } = await measure(box, ["task:close", branch], /file-999/);
      return { mb, processes: readText(calls).length };
    };
    const plain = await close();
    await box.git(worktree, "update-index", "--assume-unchanged", ...names);
    const marked = await close();
    return { counted: marked.processes - plain.processes, mb: marked.mb };
  },
};

await Deno.stdout.write(new TextEncoder().encode(JSON.stringify(await SCENES[Deno.args[0]]())));
