import * as z from "zod";
import { SECOND_MS } from "../../platform/clock.ts";

const DELETED_USER = -1;
const ACTIONS_USER = -2;
/** Times are whole seconds, and a change is stamped a little before it shows. */
export const OVERLAP_MS = 2 * SECOND_MS;

/** Gitea writes times in the server's zone. */
export const GiteaTime = z.iso.datetime({ offset: true }).transform((time) => utcSeconds(Date.parse(time)));

export function utcSeconds(milliseconds: number): string {
  return `${new Date(milliseconds).toISOString().slice(0, 19)}Z`;
}

/** Whether what was read at `readAt` holds every change that bears the time `updatedAt`. */
export function isSettled(updatedAt: string, readAt: number | null): boolean {
  return readAt !== null && readAt - Date.parse(updatedAt) >= OVERLAP_MS;
}

/** Users have no flag for bots, so only Gitea's own is known as one. */
export const GiteaUser = z.object({ id: z.number(), login: z.string() }).nullish().transform((user) => ({
  author: user && user.id !== DELETED_USER ? user.login : null,
  isBot: user?.id === ACTIONS_USER,
}));

export const GiteaLabels = z.array(z.object({ name: z.string() })).nullable()
  .transform((labels) => labels?.map(({ name }) => name) ?? []);

const Side = z.object({
  /** The branch. `ref` stops naming it once it is deleted. */
  label: z.string(),
  ref: z.string(),
  sha: z.string(),
  repo_id: z.number(),
  repo: z.object({ owner: z.object({ login: z.string() }) }).nullish(),
});

export const GiteaPull = z.object({
  number: z.number(),
  html_url: z.string(),
  title: z.string(),
  state: z.enum(["open", "closed"]),
  merged: z.boolean(),
  draft: z.boolean(),
  mergeable: z.boolean(),
  merge_base: z.string(),
  user: GiteaUser,
  labels: GiteaLabels,
  created_at: GiteaTime,
  updated_at: GiteaTime,
  closed_at: GiteaTime.nullable(),
  base: Side,
  head: Side,
});
export type GiteaPull = z.infer<typeof GiteaPull>;

export function forkOwnerOf({ base, head }: GiteaPull): string | null {
  return head.repo_id === base.repo_id ? null : head.repo?.owner.login ?? "ghost";
}

export function stateOfPull({ merged, state }: GiteaPull): "open" | "merged" | "closed" {
  return merged ? "merged" : state;
}
