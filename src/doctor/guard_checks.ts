import { runtimeFolder } from "../compiler/generate.ts";
import { loadAgentSet } from "../compiler/load_agent_set.ts";
import { type Config, sectionsInUse } from "../config/config.ts";
import { PROBE_LIMIT_MS } from "../dispatch/tool_probes.ts";
import type { AnalystName } from "../domain/agent_name.ts";
import { scopeOf } from "../git/scope_of.ts";
import { installedExecutable } from "../install/locations.ts";
import { summaryOf } from "../platform/errors.ts";
import { pathExists } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { collapseHome } from "../platform/paths.ts";
import { runInGroup } from "../platform/process_group.ts";
import { complaintOf, findProgram } from "../platform/program.ts";
import { judge } from "../policy/judge.ts";
import { RUNTIMES } from "../runtimes/registry.ts";
import { runtimeAgentName } from "../runtimes/shared/guard_contract.ts";
import { type Diagnosis, fail, ok, REINSTALL, warn } from "./check.ts";
import type { Examination } from "./examination.ts";

const READ = "git status";
const PUSH = "git push origin main";
const ANALYST: AnalystName = "task-analyst";

/** Gives the guard's verdict on an analyst's shell command: null for none. The command itself is never run. */
type Ask = (command: string) => Promise<{ approved: boolean | null; said: string }>;

/** Reaches the guard the way the configured runtime does. */
export async function checkGuard({ host, config }: Examination): Promise<Diagnosis[]> {
  const runtime = config.setting("agent_runtime");
  const installation = await RUNTIMES[runtime].loadInstallation?.();
  if (!installation) return [await tryGuard(host, await inProcess(host, config))];
  const program = host.env.PABLO_SHIM || installedExecutable(host);
  const shown = collapseHome(program, host.env);
  if (!findProgram(host, program)) {
    const hint = host.env.PABLO_SHIM ? "Correct or unset PABLO_SHIM." : REINSTALL;
    return [warn("hook program", `${shown} was not found, so agents that you pick by hand can run nothing`, hint)];
  }
  const found = ok("hook program", shown);
  const cwd = runtimeFolder(host, runtime);
  // The agent files are reported as missing.
  if (!pathExists(cwd)) return [found];
  const throughHook: Ask = async (command) => {
    const stdin = JSON.stringify(installation.hookInput(command, cwd));
    const argv = [program, "internal:guard", runtime, runtimeAgentName(ANALYST)] as const;
    const result = await runInGroup(host, argv, { cwd, stdin, timeoutMs: PROBE_LIMIT_MS });
    return { approved: installation.hookApproves(result.stdout), said: summaryOf(complaintOf(result)) };
  };
  return [found, await tryGuard(host, throughHook)];
}

async function inProcess(host: Host, config: Config): Promise<Ask> {
  const { agents } = await loadAgentSet(host, sectionsInUse(config));
  const rules = agents.find(({ name }) => name === ANALYST)?.rules ?? [];
  const scope = scopeOf(host, host.cwd);
  return (command) => {
    const verdict = judge(rules, { action: "shell", command }, scope);
    return Promise.resolve({ approved: verdict.allowed, said: verdict.allowed ? "allowed" : verdict.reason });
  };
}

async function tryGuard(host: Host, ask: Ask): Promise<Diagnosis> {
  const [read, push] = await Promise.all([ask(READ), ask(PUSH)]);
  // A guard that is broken refuses everything, so the refusal proves something only beside an approval.
  if (read.approved !== true) return fail("guard", `did not approve "${READ}": ${read.said}`, REINSTALL);
  if (push.approved === false) return ok("guard", `approves "${READ}" and refuses "${PUSH}"`);
  const templates = collapseHome(host.paths.templates, host.env);
  const hint = `Undo any change to the analysts' rules in ${templates}. ${REINSTALL}`;
  return fail("guard", `did not refuse "${PUSH}" for an analyst: ${push.said}`, hint);
}
