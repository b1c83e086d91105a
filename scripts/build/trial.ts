import { dirname, join } from "node:path";
import { writeFileAtomically } from "../../src/platform/atomic_file.ts";
import { MINUTE_MS, sleep } from "../../src/platform/clock.ts";
import { messageOf } from "../../src/platform/errors.ts";
import { createHost } from "../../src/platform/host.ts";
import { VERSION } from "../../src/platform/version.ts";
import { listRuns, listSupervisedRuns } from "../../src/runs/run_store.ts";
import { runStep } from "../checkout.ts";

/** Throws unless the executable tells its version, generates agents, gives verdicts and starts a supervisor. */
export async function tryExecutable(executable: string): Promise<void> {
  // Beside the executable, because a portable one runs from its home folder, and /tmp may forbid that.
  const home = await Deno.makeTempDir({ dir: dirname(executable), prefix: ".pablo-trial-" });
  const env = { HOME: home, PATH: Deno.env.get("PATH") ?? "", GIT_CONFIG_NOSYSTEM: "1" };
  const signal = AbortSignal.timeout(3 * MINUTE_MS);
  const run = (program: string, ...args: string[]): Promise<string> =>
    runStep(program, args, { cwd: home, env, clearEnv: true, stdin: "null", signal });
  const verdictOn = (command: string): Promise<string> => {
    const call = JSON.stringify({ cwd: home, tool_name: "Bash", tool_input: { command } });
    return run("sh", "-c", 'printf %s "$1" | "$0" internal:guard claude-code pablo-ci-analyst', executable, call);
  };
  try {
    expect("Its version", await run(executable, "--version"), `pablo ${VERSION}\n`);
    expect("A generation", await run(executable, "system:generate-agents", "--runtime=all"), "pablo-ci-analyst");
    expect("The verdict on a read", await verdictOn("git status"), '"permissionDecision":"allow"');
    expect("The verdict on a write", await verdictOn("git push"), '"permissionDecision":"deny"');

    await writeProject(home, run);
    await run(executable, "task:start", "Try the build", "--project=trial", "--no-analyst");
    const host = createHost({ env, cwd: home, warn() {} });
    const isOver = (): boolean => listRuns(host).some((one) => one.finished_at) && !listSupervisedRuns(host).length;
    while (!isOver() && !signal.aborted) await sleep(20);
    expect("A supervised run", listRuns(host).map(({ status, error }) => error ?? status).join(), "succeeded");
  } catch (error) {
    throw new Error(`The executable failed its trial. ${messageOf(error)}`);
  } finally {
    await Deno.remove(home, { recursive: true });
  }
}

function expect(what: string, output: string, wanted: string): void {
  if (!output.includes(wanted)) throw new Error(`${what} gave "${output.trim()}" instead of "${wanted.trim()}"`);
}

/** A project whose startup script is a run that needs no agent program. */
async function writeProject(home: string, run: (program: string, ...args: string[]) => Promise<string>): Promise<void> {
  const [origin, path, script] = [join(home, "origin"), join(home, "clone"), join(home, "startup.sh")];
  const identity = ["-c", "user.name=PABLO", "-c", "user.email=pablo@example.com"];
  await run("git", "init", "--initial-branch=main", origin);
  await run("git", "-C", origin, ...identity, "commit", "--allow-empty", "--message=Start");
  await run("git", "clone", origin, path);
  writeFileAtomically(script, "true\n", { mode: 0o755 });
  const project = {
    name: "trial",
    type: "personal",
    repo: { path, primary_branch: "main" },
    issue_tracker: { provider: "github", project_key: "TRIAL", repo: "pablo/trial" },
    startup_script: script,
  };
  writeFileAtomically(join(home, ".pablo/projects/trial.yaml"), JSON.stringify(project));
  writeFileAtomically(join(home, ".pablo/config.yaml"), "agent_backend: headless\nnotifications:\n  desktop: false\n");
}
