import { createTerminal, type Terminal } from "./cli/terminal.ts";
import { EXIT_FAILURE, hintOf, messageOf, PabloError } from "./platform/errors.ts";
import { createHost, type Host } from "./platform/host.ts";
import { printable } from "./platform/printable.ts";
import { readStdin } from "./platform/read_stdin.ts";
import { userEnvironment } from "./platform/user_environment.ts";
import { VERSION } from "./platform/version.ts";

/** Loading is most of a command's time, so what runs most often is routed before the table of commands loads. */
async function route(host: Host, terminal: Terminal, args: string[]): Promise<number> {
  if (args[0] === "--version") {
    terminal.print(`pablo ${VERSION}`);
    return 0;
  }
  if (args[0] === "internal:guard") {
    const { answerHook } = await import("./guard/answer_hook.ts");
    terminal.print(await answerHook(host, args.slice(1), readStdin));
    return 0;
  }
  const { runCommandLine } = await import("./cli/run_command_line.ts");
  return await runCommandLine(host, terminal, args);
}

function workingDirectory(): string {
  try {
    return Deno.cwd();
  } catch {
    // The shell may still be in a worktree that was closed.
    return "/";
  }
}

const env = userEnvironment();
const terminal = createTerminal(env);

function fail(error: unknown): never {
  terminal.note(printable(`pablo: ${messageOf(error)}`));
  const hint = hintOf(error);
  if (hint) terminal.note(printable(hint));
  if (env.PABLO_DEBUG && error instanceof Error) terminal.note(error.stack ?? "");
  Deno.exit(error instanceof PabloError ? error.exitCode : EXIT_FAILURE);
}

addEventListener("unhandledrejection", (event) => fail(event.reason));

const warn = (message: string): void => terminal.note(printable(`pablo: warning: ${message}`));
Deno.exit(await route(createHost({ env, cwd: workingDirectory(), warn }), terminal, Deno.args).catch(fail));
