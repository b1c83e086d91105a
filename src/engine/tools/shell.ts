import * as z from "zod";
import { FORGES } from "../../forges/registry.ts";
import { SECOND_MS } from "../../platform/clock.ts";
import { runInGroup } from "../../platform/process_group.ts";
import { ProgramTimeoutError } from "../../platform/program.ts";
import { defineTool, OUTPUT_LIMIT } from "./tool.ts";

const GRACE_MS = 2 * SECOND_MS;

const UNATTENDED = {
  // Start-up files would run commands that the guard has not seen.
  BASH_ENV: undefined,
  ENV: undefined,
  CDPATH: undefined,
  GIT_TERMINAL_PROMPT: "0",
  GIT_EDITOR: "true",
  GIT_OPTIONAL_LOCKS: "0",
  ...Object.fromEntries(Object.values(FORGES).flatMap((forge) => Object.entries(forge.unattended))),
  NO_COLOR: "1",
};

export const SHELL = defineTool({
  name: "shell",
  kind: "execute",
  description: "Runs a bash command in the workspace, with no input. Nothing carries over to the next command, and " +
    "what it leaves in the background is ended. A command that the policy does not allow is refused with the reason.",
  input: z.object({ command: z.string().min(1) }),
  subject: ({ command }) => command,
  asCall: ({ command }) => ({ action: "shell", command }),
  async run({ host, workspace, timeoutMs }, { command }): Promise<string> {
    let output = "";
    const collect = (text: string): void => {
      output += text;
      // Only the two ends are shown in any case, so an endless writer need not fill the memory.
      if (output.length > 4 * OUTPUT_LIMIT) output = output.slice(0, OUTPUT_LIMIT) + output.slice(-OUTPUT_LIMIT);
    };
    const options = { cwd: workspace, env: UNATTENDED, timeoutMs, graceMs: GRACE_MS };
    // Never `sh`: it splits some commands differently from bash, whose syntax the guard judged.
    const ending = await runInGroup(host, ["bash", "--norc", "-c", "--", command], {
      ...options,
      onStdout: collect,
      onStderr: collect,
    }).then(({ code }) => code === 0 ? null : `exit code ${code}`, (error) => {
      if (!(error instanceof ProgramTimeoutError)) throw error;
      return `timed out after ${timeoutMs / SECOND_MS} s`;
    });
    if (ending) throw new Error(`${ending}\n${output}`.trimEnd());
    return output || "(no output)";
  },
});
