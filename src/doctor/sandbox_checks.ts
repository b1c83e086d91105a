import { join } from "node:path";
import { pathExists, removePath } from "../platform/files.ts";
import { findSandbox } from "../sandbox/open_sandbox.ts";
import { sandboxSettings, serverWithoutSandbox } from "../tasks/agents/run_sandbox.ts";
import { type Diagnosis, fail, ok, warn } from "./check.ts";
import type { Examination } from "./examination.ts";

const WORKING = {
  overlay: "bubblewrap, with overlays",
  copy: "bubblewrap, on a copy of the worktree; bubblewrap 0.11 or later can use overlays, which start faster",
  seatbelt: "sandbox-exec, on a copy of the worktree",
};

/** Starts each project's sandbox as a run would, on its primary checkout. */
export async function checkSandbox({ host, config }: Examination): Promise<Diagnosis[]> {
  using cleanUp = new DisposableStack();
  const scratch = cleanUp.adopt(Deno.makeTempDirSync({ prefix: "pablo-doctor-" }), removePath);
  // A checkout that is missing is reported with the configuration.
  const projects = config.projects.filter(({ repo }) => pathExists(join(repo.path, ".git")));
  return await Promise.all(projects.map(async (project) => {
    const { name, repo } = project;
    const settings = sandboxSettings(project);
    const found = serverWithoutSandbox(config.setting("agent_backend"), settings) ??
      await findSandbox(host, settings, {
        mode: "analyst",
        worktree: repo.path,
        folder: join(scratch, name, "layers"),
      });
    if (!("why" in found)) return ok(name, WORKING[found.kind]);
    if (found.remedy === null) return ok(name, `none: ${found.why}`);
    return settings.choice === "on"
      ? fail(name, `no agent can run, since agents.sandbox is on and ${found.why}`, found.remedy)
      : warn(name, `analysts cannot run code: ${found.why}`, found.remedy);
  }));
}
