import { PabloError, UsageError } from "../../platform/errors.ts";
import { isInside, realPath } from "../../platform/files.ts";
import { readStdin } from "../../platform/read_stdin.ts";
import { runInSandbox } from "../../sandbox/run_in_sandbox.ts";
import { loadSpec } from "../../sandbox/spec.ts";
import type { Call } from "../command.ts";

/** The guard's own limit on a command. Linux takes twice as much in one argument. */
const SCRIPT_BYTES = 64 * 1024;

export async function run({ host, terminal }: Call): Promise<number> {
  const runDir = host.env.PABLO_RUN_DIR;
  const spec = runDir ? loadSpec(runDir) : null;
  if (!spec) {
    throw new PabloError(`Nothing was run: ${runDir ? "this run has no sandbox" : "this is not an agent's run"}`, {
      hint: "Agents that PABLO launches use this command. To see whether they get a sandbox, run: pablo doctor",
    });
  }
  const script = Deno.stdin.isTerminal() ? "" : await readStdin();
  if (script.trim() === "" || script.includes("\0") || new TextEncoder().encode(script).length > SCRIPT_BYTES) {
    throw new UsageError(
      "Nothing was run: standard input must hold a script, as text of at most 64 KiB",
      "Write: pablo sandbox <<'EOF', then the commands, then a line with EOF.",
    );
  }
  const cwd = realPath(host.cwd);
  const result = await runInSandbox(host, spec, { script, cwd: isInside(cwd, spec.worktree) ? cwd : undefined });
  terminal.write(result.output);
  if (result.cutShort) terminal.note(`pablo: The script was ended: ${result.cutShort}`);
  return result.code;
}
