import { runtimeFolder } from "../../compiler/generate.ts";
import { PROBE_LIMIT_MS } from "../../dispatch/tool_probes.ts";
import { ANALYST_NAMES } from "../../domain/agent_name.ts";
import { summaryOf } from "../../platform/errors.ts";
import { pathExists } from "../../platform/files.ts";
import { collapseHome } from "../../platform/paths.ts";
import { runInGroup } from "../../platform/process_group.ts";
import { complaintOf, findProgram } from "../../platform/program.ts";
import { RUNTIMES } from "../../runtimes/registry.ts";
import { installedExecutable } from "../locations.ts";
import { fail, type Finding, ok, REINSTALL, warn } from "./check.ts";
import type { Examination } from "./examination.ts";

const READ = "git status";
const PUSH = "git push origin main";

/** Puts two commands to the program that the runtime's hook calls, as the hook would. Neither command is run. */
export async function checkGuard({ host, config }: Examination): Promise<Finding[]> {
  const runtime = config.setting("agent_runtime");
  const installation = await RUNTIMES[runtime].loadInstallation?.();
  if (!installation) return [];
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

  const ask = async (command: string): Promise<{ approved: boolean | null; said: string }> => {
    const stdin = JSON.stringify(installation.hookInput(command, cwd));
    const argv = [program, "internal:guard", runtime, `pablo-${ANALYST_NAMES[0]}`] as const;
    const result = await runInGroup(host, argv, { cwd, stdin, timeoutMs: PROBE_LIMIT_MS });
    return { approved: installation.hookApproves(result.stdout), said: summaryOf(complaintOf(result)) };
  };
  const [read, push] = await Promise.all([ask(READ), ask(PUSH)]);
  // A guard that is broken refuses everything, so the refusal proves something only beside an approval.
  if (read.approved !== true) return [found, fail("guard", `did not approve "${READ}": ${read.said}`, REINSTALL)];
  if (push.approved === false) return [found, ok("guard", `approves "${READ}" and refuses "${PUSH}"`)];
  const hint = `Undo any change to the analysts' rules in ${
    collapseHome(host.paths.templates, host.env)
  }. ${REINSTALL}`;
  return [found, fail("guard", `did not refuse "${PUSH}" for an analyst: ${push.said}`, hint)];
}
