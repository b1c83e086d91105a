import { listRuns, runFile } from "../../src/runs/run_store.ts";
import { readText } from "../../src/platform/files.ts";
import { installForSharedServer, startOpenChamber } from "./backend_stand_ins/openchamber.ts";
import { openCodeSessions } from "./backend_stand_ins/opencode_sessions.ts";
import { startOrca } from "./backend_stand_ins/orca.ts";
import { useRuntime } from "./real_runtimes.ts";
import { Sandbox } from "./sandbox.ts";
import { ScriptedModel } from "./scripted_model.ts";

/** All that a shell, an argument parser or a decoder could spoil. */
export const AWKWARD_PROMPT = '--don\'t "expand" $HOME, `id` or $(id) \\n %s\n\t- 修复购物车 !ls @README.md';

/**
 * A project with no GitHub behind it, whose agents run on `program` (or the built-in runtime) in `backend`, against a
 * scripted model. Every path below its home folder has a space and an apostrophe. Use it with `await using`.
 */
export async function openBench({ backend = "headless", program = "builtin", config = {}, project = {} } = {}) {
  const box = new Sandbox({ homeName: "it's here" });
  const model = new ScriptedModel({ answer: "The plan." });
  box.defer(() => model[Symbol.asyncDispose]());
  if (program === "builtin") box.env.PABLO_BASE_URL = `${model.url}/builtin/v1`;
  const runtime = program === "builtin"
    ? { agent_runtime: "builtin", default_model: "scripted" }
    : useRuntime(box, program, model);
  box.writeConfig({ ...runtime, agent_backend: backend, ...config });
  const checkout = await box.createRepository();
  box.writeProject(checkout, project);
  const orca = backend === "orca" ? startOrca(box) : null;
  const chamber = backend === "openchamber" ? startOpenChamber(box, openCodeSessions(box, program)) : null;
  if (chamber && program.startsWith("opencode")) await installForSharedServer(box);

  const runs = () => listRuns(box.host());
  return {
    box,
    model,
    checkout,
    orca,
    chamber,
    runs,
    /** Returns the new task's record. */
    start: async (prompt = "Plan it", ...flags) =>
      (await box.pabloJson(["task:start", "--project=shop", "--format=json", ...flags, "--", prompt])).task,
    /** Waits for the task's runs. Returns what `task:plan` says, with its exit code and the run's record. */
    async finish({ branch }) {
      const { code, stdout, stderr } = await box.pablo(["task:plan", "--wait", "--format=json", branch]);
      if (!stdout) throw new Error(stderr);
      const plan = JSON.parse(stdout);
      const run = runs().find(({ run_id }) => run_id === plan.run_id);
      return { ...plan, code, run, log: run && readText(run.log) };
    },
    supervisorPid: ({ run_id }) => JSON.parse(readText(runFile(box.host(), run_id, "lock"))).pid,
    fallbackLog: () => readText(box.data("agents/logs", `${backend}-fallback.log`)) ?? "",
    [Symbol.asyncDispose]: () => box[Symbol.asyncDispose](),
  };
}

export function isAlive(pid) {
  const { stdout } = new Deno.Command("ps", { args: ["-o", "stat=", "-p", String(pid)] }).outputSync();
  return /^\s*[^Z\s]/.test(new TextDecoder().decode(stdout));
}
