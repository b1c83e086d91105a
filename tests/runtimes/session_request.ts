import { join } from "node:path";
import { loadAgentSet } from "../../src/compiler/load_agent_set.ts";

/** A request for one of the built-in agents, on the branch `task` of a new repository. */
export async function sessionRequest(box, agent, files?) {
  const { path } = await box.createRepository("shop", files);
  await box.git(path, "switch", "--quiet", "--create", "task");
  return {
    agent: (await loadAgentSet(box.host(), {})).agents.find(({ name }) => name === agent),
    model: null,
    prompt: "Plan the work.",
    worktree: path,
    primaryRef: "origin/main",
    push: { remote: "origin", branch: "task" },
    runDir: join(box.root, "run"),
    generatedDir: join(box.root, "generated"),
  };
}
