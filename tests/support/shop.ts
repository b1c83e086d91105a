import { join } from "node:path";
import { listRuns } from "../../src/runs/run_store.ts";
import { startLocalGitHub } from "./local_github.ts";
import { useRuntime } from "./real_runtimes.ts";
import { Sandbox } from "./sandbox.ts";
import { ScriptedModel } from "./scripted_model.ts";

/**
 * A user's whole set-up: project `shop` with real git, a local GitHub and, if `program` names one, a real runtime on a
 * scripted model. `project` and `config` add settings. Use it with `await using`.
 */
export async function openShop({ program = null, project = {}, config = {}, homeName } = {}) {
  const box = new Sandbox({ homeName });
  const model = new ScriptedModel({ answer: "The plan." });
  box.defer(() => model[Symbol.asyncDispose]());
  const github = await startLocalGitHub(box);
  const checkout = await box.createRepository();
  const repository = github.addRepository("acme/shop", checkout);
  const runtime = program ? useRuntime(box, program, model) : { agent_backend: "headless" };
  // With no runtime, launches are recorded but no supervisor takes them.
  if (!program) box.env.PABLO_SHIM = box.standIn("no-supervisor", "");
  box.writeConfig({ ...runtime, ci: { grace_seconds: 0 }, ...config });
  box.writeProject(checkout, project);

  const record = (branch) =>
    JSON.parse(Deno.readTextFileSync(box.data("state/shop", `${branch.replaceAll("/", "__")}.json`)));
  let changes = 0;
  return {
    box,
    model,
    github,
    checkout,
    repository,
    record,
    /** Returns the new task's record. */
    start: async (...args) => (await box.pabloJson(["task:start", "--format=json", ...args])).task,
    /** Commits a change in the task's worktree and pushes it. */
    async push({ branch, worktree_path: worktree }) {
      await box.commit(worktree, { [`change-${++changes}.txt`]: "changed\n" });
      await box.git(worktree, "push", "--quiet", "origin", branch);
    },
    /** The agents launched so far, in order. */
    launched: () => listRuns(box.host()).map(({ agent }) => agent),
    events: () =>
      [...Deno.readDirSync(box.data("analytics/shop"))].map(({ name }) => name).sort()
        .flatMap((name) => Deno.readTextFileSync(join(box.data("analytics/shop"), name)).trim().split("\n"))
        .map((line) => JSON.parse(line)),
    [Symbol.asyncDispose]: () => box[Symbol.asyncDispose](),
  };
}
