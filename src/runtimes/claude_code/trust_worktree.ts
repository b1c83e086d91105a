import { join } from "node:path";
import * as z from "zod";
import { writeFileAtomically } from "../../platform/atomic_file.ts";
import { SECOND_MS } from "../../platform/clock.ts";
import { PabloError } from "../../platform/errors.ts";
import { parseJson, readText, realPath, removePath } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { acquireLock } from "../../platform/lock.ts";
import { stateFile } from "./state_file.ts";

const CLAUDE_LOCK_WAIT_MS = 10 * SECOND_MS;

const State = z.looseObject({ projects: z.record(z.string(), z.looseObject({})).optional() });

/** Answers Claude Code's trust dialog ahead of time. All else in its state file stays, and a damaged one is left alone. */
export async function trustWorktree(host: Host, worktree: string): Promise<void> {
  const path = stateFile(host.env);
  using _otherLaunches = await acquireLock(host, join(host.paths.agents, "trust.lock"), 60 * SECOND_MS);
  using _claudeCode = await lockLikeClaudeCode(host, path);
  const text = readText(path);
  const parsed = text === null ? {} : parseJson(text);
  if (!State.safeParse(parsed).success) throw new PabloError(`Cannot trust the worktree: "${path}" cannot be parsed`);
  // Not the schema's copy, which would put the keys in another order.
  const state = parsed as z.infer<typeof State>;
  const folder = realPath(worktree);
  if (state.projects?.[folder]?.hasTrustDialogAccepted === true) return;
  state.projects = { ...state.projects, [folder]: { ...state.projects?.[folder], hasTrustDialogAccepted: true } };
  writeFileAtomically(path, JSON.stringify(state, null, 2), text === null ? { mode: 0o600 } : {});
}

/** Claude Code holds a folder beside the file while it writes. One that stays was left by a crash, and is ignored. */
async function lockLikeClaudeCode(host: Host, path: string): Promise<Disposable | null> {
  const folder = `${path}.lock`;
  for (const deadline = host.monotonicMs() + CLAUDE_LOCK_WAIT_MS; host.monotonicMs() < deadline; await host.sleep(50)) {
    try {
      await Deno.mkdir(folder);
      return { [Symbol.dispose]: () => removePath(folder) };
    } catch (error) {
      if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
    }
  }
  return null;
}
