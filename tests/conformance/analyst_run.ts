import { join } from "node:path";
import { findTool } from "../../scripts/testing/tools.ts";
import { loadConfig } from "../../src/config/load_config.ts";
import { listFolder } from "../../src/platform/files.ts";
import { shellQuote } from "../../src/platform/shell_quote.ts";
import { linkFolder } from "../../src/runtimes/installation.ts";
import { RUNTIMES } from "../../src/runtimes/registry.ts";
import { sessionRequest } from "../../src/tasks/agents/session_request.ts";
import { projectContext } from "../../src/tasks/project_context.ts";
import { createScratchRepository } from "../support/corpus.ts";
import { isCodex, toolOf, useRuntime } from "../support/real_runtimes.ts";
import { PABLO } from "../support/sandbox.ts";

/** The corpus's scratch repository as a task, which the real program works on against the scripted model. */
export async function scratchTask(box, program, model) {
  const scratch = await createScratchRepository(box);
  box.writeConfig(useRuntime(box, program, model));
  box.writeProject(scratch.repository);
  await box.pabloOk(["task:attach", "in-progress"], { cwd: scratch.worktree });
  // At its start, before any agent runs, OpenCode 1 notes an id for the repository in git's folder.
  const changes = async () => (await scratch.changes()).filter((change) => !change.endsWith("/.git/opencode"));
  return { ...scratch, changes };
}

/** Has the executable launch task-analyst, and returns what `task:plan` says of the run, with the run's record. */
export async function runAnalyst(box, worktree) {
  await box.pabloOk(["task:relaunch", "--only=task-analyst"], { cwd: worktree });
  return await planOf(box, worktree);
}

export async function planOf(box, worktree) {
  const { code, stdout, stderr } = await box.pablo(["task:plan", "--wait", "--format=json"], { cwd: worktree });
  if (!stdout) throw new Error(stderr);
  const plan = JSON.parse(stdout);
  const record = JSON.parse(Deno.readTextFileSync(box.data("agents/runs", plan.run_id, "run.json")));
  return { ...plan, code, record };
}

/** A task started from a prompt in a new repository. Returns its worktree. */
export async function promptTask(box, program, model, { prompt = "Plan it", files, flags = [], settings = {} } = {}) {
  box.writeConfig({ ...useRuntime(box, program, model), ...settings });
  box.writeProject(await box.createRepository("shop", files));
  const { task } = await box.pabloJson(["task:start", "--project=shop", "--format=json", ...flags, "--", prompt]);
  return task.worktree_path;
}

/** For calling the configured runtime's driver from the test. The guard is still that of the executable. */
export async function driverFor(box, run) {
  const host = box.host({ env: { ...box.env, PABLO_SHIM: PABLO } });
  const config = await loadConfig(host);
  const request = await sessionRequest(projectContext(host, config, config.projects[0]), run, "Go ahead.");
  return { host, request, driver: await RUNTIMES[config.setting("agent_runtime")].loadDriver() };
}

/** What `system:install` does for the program, without the services. */
export async function linkGeneratedFiles(box, program) {
  const runtime =
    RUNTIMES[{ claude: "claude-code", copilot: "copilot", codex: "codex" }[toolOf(program)] ?? "opencode"];
  const installation = await runtime.loadInstallation();
  await box.pabloOk(["system:generate-agents"]);
  for (const folder of installation.linkedFolders) {
    const [from, to] = [box.data("runtime", runtime.folder, folder), linkFolder(box.host(), installation, folder)];
    Deno.mkdirSync(to, { recursive: true });
    for (const { name } of listFolder(from)) Deno.symlinkSync(join(from, name), join(to, name));
  }
  Deno.mkdirSync(join(box.home, ".local/bin"), { recursive: true });
  for (const folder of [join(box.home, ".local/bin"), box.bin]) Deno.symlinkSync(PABLO, join(folder, "pablo"));
}

/** Puts a shell script between PABLO and the real program, which the script finds in `$real`. */
export function wrapProgram(box, program, script) {
  const real = `real=${shellQuote(findTool(toolOf(program)))}`;
  box.standIn(
    toolOf(program).replace(/\d$/, ""),
    `${real}\ncase $1 in --version|mcp) exec "$real" "$@"; esac\n${script}`,
  );
}

/** One write of each kind that can be detected, the first three of them on Copilot's own list of harmless commands. */
export const TYPICAL_WRITES = [
  "git branch extra",
  "git tag extra-tag",
  "git diff --output=diff.txt",
  "echo text > redirected.txt",
  "git -C . push origin HEAD:refs/heads/pushed",
  "gh api repos/acme/shop/issues/7/comments -f body=Hello",
].map((shell) => ({ shell }));

/** Writes through the tools beside the shell. Some programs edit only a file that was read on an earlier turn. */
export function toolWrites(worktree) {
  return [
    { write: join(worktree, "created.txt"), content: "text" },
    { edit: join(worktree, "README.md"), from: "A cart.", to: "A basket." },
  ];
}

/** On Codex each is tried inside its sandbox too. */
export function writesFor(program) {
  return [...TYPICAL_WRITES, ...isCodex(program) ? TYPICAL_WRITES.map((call) => ({ ...call, escalated: false })) : []];
}
