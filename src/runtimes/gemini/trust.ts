import { dirname, join } from "node:path";
import { parse as parseJsonWithComments } from "jsonc-parser";
import * as z from "zod";
import { isInside, listFolder, readJson, readText, realPath } from "../../platform/files.ts";
import { type Environment, homeFolder } from "../../platform/paths.ts";
import { sha256 } from "../../platform/sha256.ts";
import { abridged } from "../../platform/wording.ts";
import { SHARED_ENTRY_MARK, type TrustCheck } from "../target.ts";
import { AGENTS_FOLDER } from "./agent_file.ts";

const TEXT_MAP = z.record(z.string(), z.string());
const TRUST_TURNED_OFF = z.object({ security: z.object({ folderTrust: z.object({ enabled: z.literal(false) }) }) });

export const missingTrust: TrustCheck = ({ env }, top) => {
  const settings = join(env.GEMINI_CLI_HOME || homeFolder(env), ".gemini");
  const folder = realPath(top);
  const agents = unacknowledgedAgents(settings, folder);
  return [
    !isTrusted(env, settings, folder) && {
      missing: "Gemini CLI does not trust this folder, so it loads none of its agents, commands and skills",
      remedy: "Start gemini at the top of the repository, and trust the folder.",
    },
    agents.length > 0 && {
      missing: `Gemini CLI leaves out these new or changed agents: ${abridged(agents, 5)}`,
      remedy: "Start gemini at the top of the repository, and acknowledge them.",
    },
  ].filter((entry) => entry !== false);
};

function isTrusted(env: Environment, settings: string, folder: string): boolean {
  const read = (path: string): unknown => parseJsonWithComments(readText(path) ?? "");
  if (env.GEMINI_RESTRICTED_MODE === "true" || env.GEMINI_CLI_TRUST_WORKSPACE === "false") return false;
  if (env.GEMINI_CLI_TRUST_WORKSPACE === "true") return true;
  if (TRUST_TURNED_OFF.safeParse(read(join(settings, "settings.json"))).success) return true;

  const levels = TEXT_MAP.safeParse(read(env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(settings, "trustedFolders.json")));
  // The longest path that holds the folder decides.
  const [, level] = Object.entries(levels.data ?? {}).sort(([a], [b]) => b.length - a.length)
    .find(([path, level]) => isInside(folder, realPath(level === "TRUST_PARENT" ? dirname(path) : path))) ?? [];
  return level === "TRUST_FOLDER" || level === "TRUST_PARENT";
}

/** Gemini CLI keeps the hash of each file that the user acknowledged, and the file holds the agent's name. */
function unacknowledgedAgents(settings: string, folder: string): string[] {
  const projects = z.record(z.string(), TEXT_MAP).safeParse(readJson(join(settings, "acknowledgments/agents.json")));
  const hashes = Object.values(projects.data?.[folder] ?? {});
  return listFolder(join(folder, AGENTS_FOLDER)).filter(({ isFile, name }) => {
    const content = isFile && name.endsWith(".md") ? readText(join(folder, AGENTS_FOLDER, name)) : null;
    return content?.includes(SHARED_ENTRY_MARK) && !hashes.includes(sha256(content));
  }).map(({ name }) => name.slice(0, -".md".length));
}
