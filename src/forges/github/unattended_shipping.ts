import * as z from "zod";
import { attempting, parseAnswer } from "../../platform/answer.ts";
import { parseJson } from "../../platform/files.ts";
import type { At, NewDraft } from "../forge.ts";
import { ghApi, ghFailure, restPath } from "./gh.ts";

/** `permission` gives a maintainer as `write`, and a triager as `read`. A bot or an unknown login is a 404. */
export function canWrite({ host, repository }: At, login: string): Promise<boolean> {
  return attempting(`read the access of ${login}`, async () => {
    const path = restPath(repository, `collaborators/${encodeURIComponent(login)}/permission`);
    const result = await ghApi(host, repository, [path]);
    if (result.stderr.includes("HTTP 404")) return false;
    if (result.code !== 0) throw ghFailure(repository, result);
    const { permission } = parseAnswer("GitHub", z.object({ permission: z.string() }), parseJson(result.stdout));
    return permission === "admin" || permission === "write";
  });
}

export function fetchIssueAuthor({ host, repository }: At, number: number): Promise<string | null> {
  return attempting(`read issue #${number}`, async () => {
    const result = await ghApi(host, repository, [restPath(repository, `issues/${number}`)]);
    if (result.code !== 0) throw ghFailure(repository, result);
    const shape = z.object({ user: z.object({ login: z.string() }).nullable() });
    return parseAnswer("GitHub", shape, parseJson(result.stdout)).user?.login ?? null;
  });
}

export function openDraft({ host, repository }: At, { base, head, title, body }: NewDraft): Promise<number> {
  return attempting("open a draft pull request", async () => {
    const args = ["--method", "POST", restPath(repository, "pulls"), "--input", "-"];
    const result = await ghApi(host, repository, args, JSON.stringify({ base, head, title, body, draft: true }));
    if (result.code !== 0) throw ghFailure(repository, result);
    return parseAnswer("GitHub", z.object({ number: z.number() }), parseJson(result.stdout)).number;
  });
}
