import * as z from "zod";
import { attempting, parseAnswer } from "../../platform/answer.ts";
import { parseJson } from "../../platform/files.ts";
import type { At, NewDraft } from "../forge.ts";
import { fullPathOf, glabApi, glabFailure, restPath } from "./glab.ts";

const DEVELOPER = 30;

/** Members of the project's groups count. The query also matches parts of names, so the login is compared. */
export function canWrite(at: At, login: string): Promise<boolean> {
  return attempting(`read the access of ${login}`, async () => {
    const path = restPath(fullPathOf(at.repository), `members/all?per_page=100&query=${encodeURIComponent(login)}`);
    const members = await call(at, path, z.array(z.object({ username: z.string(), access_level: z.number() })));
    return members.some((one) => one.username.toLowerCase() === login.toLowerCase() && one.access_level >= DEVELOPER);
  });
}

export function fetchIssueAuthor(at: At, number: number): Promise<string | null> {
  return attempting(`read issue #${number}`, async () => {
    const shape = z.object({ author: z.object({ username: z.string() }).nullable() });
    return (await call(at, restPath(fullPathOf(at.repository), `issues/${number}`), shape)).author?.username ?? null;
  });
}

/** A fork's merge request is opened in the fork, and names its target. */
export function openDraft(at: At, { base, branch, fork, title, body }: NewDraft): Promise<number> {
  return attempting("open a draft merge request", async () => {
    const target = fullPathOf(at.repository);
    const source = fork ? fork.slice(fork.indexOf("/") + 1) : target;
    const home = fork ? await call(at, `projects/${encodeURIComponent(target)}`, z.object({ id: z.number() })) : null;
    const fields = {
      source_branch: branch,
      target_branch: base,
      target_project_id: home?.id,
      title: `Draft: ${title}`,
      // GitLab would run a line such as /merge as a quick action.
      description: body.replace(/^([ \t]*)\//gm, "$1\\/"),
    };
    return (await call(at, restPath(source, "merge_requests"), z.object({ iid: z.number() }), fields)).iid;
  });
}

async function call<T>({ host, repository }: At, path: string, shape: z.ZodType<T>, fields?: object): Promise<T> {
  const flags = fields ? ["--method", "POST", "--header", "Content-Type: application/json", "--input", "-"] : [];
  const result = await glabApi(host, repository.host, [...flags, path], fields && JSON.stringify(fields));
  if (result.code !== 0) throw glabFailure(repository.host, result);
  return parseAnswer("GitLab", shape, parseJson(result.stdout));
}
