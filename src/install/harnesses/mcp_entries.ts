import { basename } from "node:path";
import { parse as parseToml } from "smol-toml";
import * as z from "zod";
import { PabloError, systemMessageOf } from "../../platform/errors.ts";
import { unlessAbsent } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { parseJsonText } from "../../platform/json_text.ts";
import { ownExecutable } from "../../platform/self.ts";
import type { McpFile } from "../../runtimes/installation.ts";

/** A server in a harness's file that runs `pablo mcp serve`, whatever its name and whoever wrote it. */
export interface McpEntry {
  file: string;
  name: string;
  program: string;
  /** False for the channel, which has no tools, and for an entry that is switched off. */
  offersTools: boolean;
}

export interface McpListing {
  /** Null when there is no such file. */
  text: string | null;
  ours: McpEntry[];
  otherNames: string[];
}

const TABLE = z.record(z.string(), z.unknown());

const SERVER = z.object({
  command: z.union([z.string(), z.array(z.string())]),
  args: z.array(z.string()).default([]),
  env: TABLE.optional(),
  environment: TABLE.optional(),
  enabled: z.unknown().optional(),
  disabled: z.unknown().optional(),
});

export function readMcpFile(host: Host, { path, tables }: McpFile): McpListing {
  try {
    const bytes = unlessAbsent(() => Deno.readFileSync(path));
    // Strictly, since a file that is written back must keep every byte.
    const text = bytes && new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    const content = path.endsWith(".toml") ? parseToml(text ?? "") : parseJsonText(text ?? "");
    const servers = tables.flatMap((keys) => entriesAt(content, keys))
      .map(([name, server]) => ({ name, entry: ourEntry(host, server) }));
    return {
      text,
      ours: servers.flatMap(({ name, entry }) => entry ? [{ file: path, name, ...entry }] : []),
      otherNames: servers.filter(({ entry }) => !entry).map(({ name }) => name),
    };
  } catch (error) {
    // A TOML error goes on to quote the file, which may hold other servers' tokens.
    const [cause] = systemMessageOf(error).split("\n");
    throw new PabloError(`Cannot read "${path}": ${cause}`, { hint: "Mend the file. It was left as it is." });
  }
}

function entriesAt(value: unknown, [key, ...rest]: readonly string[]): [string, unknown][] {
  const entries = Object.entries(TABLE.safeParse(value).data ?? {});
  if (key === undefined) return entries;
  return entries.filter(([name]) => key === "*" || name === key).flatMap(([, inner]) => entriesAt(inner, rest));
}

function ourEntry(host: Host, value: unknown): Omit<McpEntry, "file" | "name"> | null {
  const server = SERVER.safeParse(value).data;
  if (!server) return null;
  const [program = "", ...args] = [server.command, server.args].flat();
  const isPablo = basename(program) === "pablo" || program === ownExecutable(host);
  if (!isPablo || args[0] !== "mcp" || args[1] !== "serve") return null;
  const env = server.env ?? server.environment ?? {};
  const toolset = /--toolset[= ](\S+)/.exec(args.join(" "))?.[1] ?? env.PABLO_MCP_TOOLSET;
  return { program, offersTools: toolset !== "channel" && server.enabled !== false && server.disabled !== true };
}
