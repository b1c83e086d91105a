import * as z from "zod";
import { attempting } from "../../platform/answer.ts";
import { PabloError } from "../../platform/errors.ts";
import type { At } from "../forge.ts";
import { fullPathOf } from "./glab.ts";
import { GitLabClient } from "./graphql.ts";
import { MergeRequestState } from "./merge_request_fields.ts";

const Standing = z.object({ state: MergeRequestState, draft: z.boolean() });

export function markReady(at: At, number: number): Promise<void> {
  return attempting(`mark merge request !${number} ready`, () => setDraft(at, number, false));
}

export async function markDraft(at: At, number: number): Promise<"drafted"> {
  await attempting(`turn merge request !${number} into a draft`, () => setDraft(at, number, true));
  return "drafted";
}

async function setDraft({ host, repository }: At, number: number, draft: boolean): Promise<void> {
  const client = new GitLabClient(host, repository.host);
  const projectPath = fullPathOf(repository);
  const read = (): Promise<z.infer<typeof Standing>> =>
    client.askMergeRequest(projectPath, number, "state draft", Standing);
  const before = await read();
  if (before.state !== "open") throw new PabloError(`it is ${before.state}`);
  if (before.draft === draft) return;
  try {
    const [refusal] = await client.mutate("mergeRequestSetDraft", { projectPath, iid: String(number), draft });
    if (refusal) throw new PabloError(refusal);
  } catch (error) {
    // The change may have been made although its reply was lost.
    if ((await read().catch(() => null))?.draft === draft) return;
    throw error;
  }
  if ((await read()).draft !== draft) throw new PabloError("GitLab left it as it was");
}
