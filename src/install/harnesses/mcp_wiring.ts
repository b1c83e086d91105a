import type { Config } from "../../config/config.ts";
import { writeFileAtomically } from "../../platform/atomic_file.ts";
import { messageOf, PabloError } from "../../platform/errors.ts";
import { isSymlink, pathExists, removePath } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { findProgram } from "../../platform/program.ts";
import { ownExecutable } from "../../platform/self.ts";
import { type InstallChange, rememberIfNew } from "../changes.ts";
import { isPlaceOurs } from "../executable.ts";
import { readInstallRecord } from "../install_record.ts";
import { installedExecutable } from "../locations.ts";
import { serviceEnvironment } from "../services/service_environment.ts";
import type { McpHarness } from "./harnesses.ts";
import { removeJsonValue, setJsonValue } from "../../platform/json_text.ts";
import { type McpListing, readMcpFile } from "./mcp_entries.ts";

const ENTRY_NAME = "pablo";

/** Adds PABLO's server. An entry that is there already keeps the user's settings, and is only mended. */
export async function addServer(
  host: Host,
  config: Config,
  harness: McpHarness,
  dryRun: boolean,
): Promise<InstallChange> {
  const { file: path, key } = harness;
  const command = await serverExecutable(host);
  const { text, ours, otherNames } = read(host, harness);
  const existing = ours.find((entry) => entry.offersTools);
  if (existing && findProgram(host, existing.program)) return { path, kind: "unchanged" };
  const isForeign = otherNames.includes(ENTRY_NAME);
  if (!existing && (isForeign || ours.some(({ name }) => name === ENTRY_NAME))) {
    const problem = isForeign ? "is not PABLO's" : "is switched off, or has no tools";
    throw new PabloError(`Cannot connect ${harness.label}: the server "${ENTRY_NAME}" in "${path}" ${problem}`, {
      hint: "Rename or remove that entry, and try again. Nothing was changed.",
    });
  }
  // A desktop application does not read the shell's profile, so it would find neither gh nor the runtime.
  const entry = { ...harness.fields, command, args: ["mcp", "serve"], env: serviceEnvironment(host, config) };
  let edited: string;
  try {
    edited = existing
      ? setJsonValue(text ?? "", [key, existing.name, "command"], command)
      : setJsonValue(text ?? "", [key, ENTRY_NAME], entry);
  } catch (error) {
    throw new PabloError(`Cannot edit "${path}": ${messageOf(error)}`, {
      hint: "Mend the file. It was left as it is.",
    });
  }
  if (!dryRun) {
    rememberIfNew(host, path);
    writeFileAtomically(path, edited);
  }
  return { path, kind: text === null ? "created" : "updated" };
}

/** Removes PABLO's servers, and the file too if PABLO made it and nothing else was added. */
export function removeServers(host: Host, harness: McpHarness, dryRun: boolean): InstallChange[] {
  const { file: path, key } = harness;
  const { text, ours } = read(host, harness);
  if (text === null || ours.length === 0) return [];
  const edited = ours.reduce((rest, { name }) => removeJsonValue(rest, [key, name]), text);
  const isBare = edited.replace(/\s/g, "") === JSON.stringify({ [key]: {} });
  const removesFile = isBare && readInstallRecord(host).created.includes(path) && !isSymlink(path);
  if (!dryRun) removesFile ? removePath(path) : writeFileAtomically(path, edited);
  return [{ path, kind: removesFile ? "removed" : "updated" }];
}

function read(host: Host, { file, key }: McpHarness): McpListing {
  return readMcpFile(host, { path: file, tables: [[key]] });
}

/** The installed one if possible, since its path survives updates. */
async function serverExecutable(host: Host): Promise<string> {
  const installed = installedExecutable(host);
  const path = pathExists(installed) && await isPlaceOurs(host, installed) ? installed : ownExecutable(host);
  if (path) return path;
  throw new PabloError("Cannot connect: PABLO is running from its sources", { hint: "Run: deno task install" });
}
