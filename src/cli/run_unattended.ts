import type { Invocation } from "../mcp/call_tool.ts";
import type { Host } from "../platform/host.ts";
import { createCall } from "./call.ts";
import type { CommandSpec } from "./command.ts";
import type { Terminal } from "./terminal.ts";

/** Runs a command for a program rather than a person: JSON where it has any, and nobody to answer a question. */
export async function runUnattended(
  host: Host,
  commands: readonly CommandSpec[],
  { command, values, write, note }: Invocation,
): Promise<number> {
  const spec = commands.find(({ name }) => name === command);
  if (!spec) throw new Error(`Cannot run "${command}": there is no such command`);
  const terminal: Terminal = {
    write,
    note,
    print: (line = "") => write(`${line}\n`),
    printJson: (value) => write(`${JSON.stringify(value)}\n`),
    paint: (_style, text) => text,
    columns: null,
    interactive: false,
  };
  return await (await spec.load()).run({ ...createCall(host, terminal, values), wantsJson: true }) ?? 0;
}
