import { join } from "node:path";
import { FORGE_NAMES } from "../domain/forge_name.ts";
import { TRACKER_NAMES } from "../domain/tracker_name.ts";
import { decodeText } from "../platform/decode_text.ts";
import { PabloError, systemMessageOf } from "../platform/errors.ts";
import { listFolder } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { hasHome } from "../platform/paths.ts";
import { TEMPLATE_SUFFIX, type TemplateFile } from "./template_file.ts";

/** How the file names end in each folder that the compiler reads. */
const ENDINGS: Record<string, readonly string[]> = {
  "agents": [TEMPLATE_SUFFIX],
  "agents/shared": [".frontmatter.md", ".body.md"],
  "commands": [TEMPLATE_SUFFIX],
  "skills": [TEMPLATE_SUFFIX],
  "forges": FORGE_NAMES.flatMap((forge) => [`${forge}.md`, `${forge}.ship.md`]),
  "trackers": TRACKER_NAMES.map((tracker) => `${tracker}.md`),
};

/** Hidden files, and what editors leave beside a file. */
const CLUTTER = /^[.#]|(~|\.bak|\.orig|\.swp)$|^README/i;

/** The files of `~/.pablo/templates`; none where there is no home folder. */
export function readOverrides(host: Host): TemplateFile[] {
  if (!hasHome(host.env)) return [];
  const root = host.paths.templates;
  const folders = Object.keys(ENDINGS);
  for (const { name } of reading(root, listFolder)) {
    if (folders.includes(name) || CLUTTER.test(name)) continue;
    host.warn(`"${join(root, name)}" is ignored: templates go in ${folders.join(", ")}`);
  }
  return folders.flatMap((folder) => readFolder(host, join(root, folder), folder));
}

/** A misspelt profile would otherwise leave the built-in rules in force without a word. */
export function warnOfUnusedParts(
  host: Pick<Host, "warn">,
  own: readonly TemplateFile[],
  all: readonly TemplateFile[],
): void {
  const included = all.flatMap(({ text }) => [...text.matchAll(/SHARED_(FRONTMATTER|BODY):([\w-]+)/g)])
    .map(([, kind = "", profile]) => `agents/shared/${profile}.${kind.toLowerCase()}.md`);
  for (const { name, location } of own) {
    if (name.startsWith("agents/shared/") && !included.includes(name)) {
      host.warn(`"${location}" is ignored: no template includes it`);
    }
  }
}

/** A folder of agent templates, with the parts in its `shared` folder. */
export function readAgentsFolder(host: Host, path: string): TemplateFile[] {
  const agents = readFolder(host, path, "agents");
  if (agents.length === 0) {
    throw new PabloError(`Cannot read agent templates from "${path}": no *${TEMPLATE_SUFFIX} file is there`, {
      hint: `Name a folder that holds one <agent>${TEMPLATE_SUFFIX} for each agent.`,
    });
  }
  return [...agents, ...readFolder(host, join(path, "shared"), "agents/shared")];
}

function readFolder(host: Host, path: string, folder: string): TemplateFile[] {
  const endings = ENDINGS[folder] ?? [];
  return reading(path, listFolder).flatMap((entry) => {
    const name = `${folder}/${entry.name}`;
    const location = join(path, entry.name);
    if (name in ENDINGS || CLUTTER.test(entry.name)) return [];
    if (endings.some((ending) => name.endsWith(ending))) {
      return [{ name, location, text: decodeText(reading(location, Deno.readFileSync)) }];
    }
    // A misnamed override would otherwise look as if it had taken effect.
    host.warn(`"${location}" is ignored: names in that folder end in ${endings.join(" or ")}`);
    return [];
  });
}

function reading<T>(path: string, read: (path: string) => T): T {
  try {
    return read(path);
  } catch (error) {
    throw new PabloError(`Cannot read "${path}": ${systemMessageOf(error)}`, {
      hint: "Repair it, or remove it to use the built-in template.",
      cause: error,
    });
  }
}
