import { EXIT_USAGE, UsageError } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import { createCall } from "./call.ts";
import { parseQuickly } from "./parse_quickly.ts";
import type { Terminal } from "./terminal.ts";

/** Runs the command line, with the two short ways into the built-in runtime. */
export async function runCommandLine(host: Host, terminal: Terminal, given: string[]): Promise<number> {
  // Neither a mistyped word nor a command quoted whole, such as "task:start 45", may reach a model.
  const args = /^(?!-|[a-z]+:[a-z-]+\s).*\s/s.test(given[0]?.trim() ?? "") ? ["run", ...given] : given;
  if (args.length === 0 && await opensScreen(host, terminal)) return await parseAndRun(host, terminal, ["tui"]);
  const wantsEnvelope = args[0] === "run" && args.includes("--json");
  return await (wantsEnvelope ? runWithEnvelope : parseAndRun)(host, terminal, args);
}

async function parseAndRun(host: Host, terminal: Terminal, args: string[]): Promise<number> {
  const parsed = parseQuickly(args) ?? (await import("./parse_fully.ts")).parseFully(terminal, args);
  if (typeof parsed === "number") return parsed;
  return await (await parsed.spec.load()).run(createCall(host, terminal, parsed.values)) ?? 0;
}

async function opensScreen(host: Host, terminal: Terminal): Promise<boolean> {
  if (!terminal.interactive || host.env.TERM === "dumb") return false;
  const { builtinConfiguration } = await import("./builtin_configuration.ts");
  // With a broken configuration, the help is still what the user gets.
  return await builtinConfiguration(host).catch(() => null) !== null;
}

/** `run --json` prints an envelope even for a command line that the parser rejects, which `run` itself never sees. */
async function runWithEnvelope(host: Host, terminal: Terminal, args: string[]): Promise<number> {
  const complaints: string[] = [];
  const note = (line: string): void => {
    complaints.push(line);
    terminal.note(line);
  };
  const exitCode = await parseAndRun(host, { ...terminal, note }, args);
  if (exitCode === EXIT_USAGE) {
    const { setupEnvelope } = await import("../engine/envelope.ts");
    terminal.printJson(setupEnvelope(new UsageError(complaints[0]?.replace(/^pablo: /, "") ?? "")));
  }
  return exitCode;
}
