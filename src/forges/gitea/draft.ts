import { attempting } from "../../platform/answer.ts";
import { PabloError } from "../../platform/errors.ts";
import type { At } from "../forge.ts";
import { GiteaClient, repoPath } from "./client.ts";
import { GiteaPull, stateOfPull } from "./shapes.ts";

/** A draft is a title with one of these, unless the server has set prefixes of its own. */
export const DRAFT_PREFIX = /^(?:(?:WIP:|\[WIP\])\s*)+/i;

export function markReady(at: At, number: number): Promise<void> {
  return attempting(`mark pull request #${number} ready`, async () => {
    const pull = await readOpen(at, number);
    if (!pull.draft) return;
    const title = pull.title.replace(DRAFT_PREFIX, "");
    if (title && title !== pull.title && !(await retitle(at, number, title)).draft) return;
    throw new PabloError(`its title, "${pull.title}", still makes it a draft`, {
      hint: `Change the title at ${pull.html_url}`,
    });
  });
}

export function markDraft(at: At, number: number): Promise<"drafted" | "refused"> {
  return attempting(`turn pull request #${number} into a draft`, async () => {
    const { draft, title } = await readOpen(at, number);
    if (draft) return "drafted";
    const prefixed = `WIP: ${title}`;
    const after = await retitle(at, number, prefixed);
    // Gitea cuts a title at 255 characters, and marking it ready would not bring the end back.
    if (after.draft && after.title === prefixed) return "drafted";
    await retitle(at, number, title);
    return "refused";
  });
}

function read({ host, repository }: At, number: number): Promise<GiteaPull> {
  return new GiteaClient(host, repository.host).get(repoPath(repository, `pulls/${number}`), GiteaPull);
}

async function readOpen(at: At, number: number): Promise<GiteaPull> {
  const pull = await read(at, number);
  if (pull.state !== "open") throw new PabloError(`it is ${stateOfPull(pull)}`);
  return pull;
}

async function retitle(at: At, number: number, title: string): Promise<GiteaPull> {
  const client = new GiteaClient(at.host, at.repository.host);
  try {
    return await client.patch(repoPath(at.repository, `pulls/${number}`), ["title", title], GiteaPull);
  } catch (error) {
    // The change may have been made although its reply was lost.
    const after = await read(at, number).catch(() => null);
    if (after?.title === title) return after;
    throw error;
  }
}
