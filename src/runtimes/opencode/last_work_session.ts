import * as z from "zod";
import { AGENT_NAMES } from "../../domain/agent_name.ts";
import { parseJson, realPath } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { runProgram } from "../../platform/program.ts";
import { generationOf, OWN_SERVER } from "./generation.ts";

/** The title of a run's session is this and its agent's name. */
export const RUN_TITLE = "pablo ";

const Sessions = z.array(z.object({ id: z.string(), title: z.string().nullish(), directory: z.string() }));

/** OpenCode chooses its sessions' ids, and its own --continue could pick an agent's session, or another worktree's. */
export async function lastWorkSession(host: Host, worktree: string): Promise<string | undefined> {
  const flags = [...OWN_SERVER[await generationOf(host)], "--format=json", "--max-count=100"];
  const { code, stdout } = await runProgram(host, ["opencode", "session", "list", ...flags], { cwd: worktree });
  const newestFirst = code === 0 ? Sessions.safeParse(parseJson(stdout.trim() || "[]")).data : undefined;
  const last = newestFirst?.find(({ title, directory }) =>
    [worktree, realPath(worktree)].includes(directory) && !AGENT_NAMES.some((agent) => title === RUN_TITLE + agent)
  );
  if (!last) host.warn("OpenCode lists no session of yours in this worktree, so a blank one opens");
  return last?.id;
}
