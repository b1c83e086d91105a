import * as z from "zod";
import { attempting } from "../../platform/answer.ts";
import type { At, NewDraft } from "../forge.ts";
import { GiteaClient, repoPath } from "./client.ts";
import { GiteaUser } from "./shapes.ts";
import { GiteaRefusal } from "./tea.ts";

/** Gitea tells another's access only to an admin of the repository. Anyone else gets a 403, which counts as no. */
export function canWrite({ host, repository }: At, login: string): Promise<boolean> {
  return attempting(`read the access of ${login}`, async () => {
    const path = repoPath(repository, `collaborators/${encodeURIComponent(login)}/permission`);
    try {
      const { permission } = await new GiteaClient(host, repository.host).get(
        path,
        z.object({ permission: z.string() }),
      );
      return ["owner", "admin", "write"].includes(permission);
    } catch (error) {
      if (error instanceof GiteaRefusal && [403, 404].includes(error.status)) return false;
      throw error;
    }
  });
}

export function fetchIssueAuthor({ host, repository }: At, number: number): Promise<string | null> {
  return attempting(`read issue #${number}`, async () => {
    const client = new GiteaClient(host, repository.host);
    return (await client.get(repoPath(repository, `issues/${number}`), z.object({ user: GiteaUser }))).user.author;
  });
}

/** It is a draft from the start. The description may be too long for a query, so it follows. */
export function openDraft({ host, repository }: At, { base, head, title, body }: NewDraft): Promise<number> {
  return attempting("open a draft pull request", async () => {
    const client = new GiteaClient(host, repository.host);
    const query = new URLSearchParams({ base, head, title: `WIP: ${title}` });
    const { number } = await client.create(repoPath(repository, `pulls?${query}`), z.object({ number: z.number() }));
    await client.patch(repoPath(repository, `pulls/${number}`), ["body", body], z.unknown());
    return number;
  });
}
