import type { Project } from "../../config/project.ts";
import type { Glance } from "../../forges/glance.ts";
import { MINUTE_MS, SECOND_MS } from "../../platform/clock.ts";
import type { Known } from "../../platform/known.ts";
import type { Task } from "../../tasks/task.ts";

/** One change is often followed by another, as a push is by its checks. */
export const AFTER_CHANGE_MS = 2 * MINUTE_MS;
/** A check can stay pending for ever. */
const LONGEST_HURRY_MS = 30 * MINUTE_MS;
const BETWEEN_POLLS_MS = 3 * SECOND_MS;
const LONGEST_RETRY_MS = 10 * MINUTE_MS;

export function hasOpenPullRequest({ pr_number, merged, state }: Task): boolean {
  return pr_number !== null && !merged && state !== "closed";
}

/** What the watcher remembers of one task, to tell when it needs a poll. Times are milliseconds of the wall clock. */
export class FollowedTask {
  glance: Glance | null = null;
  #lookError: string | null = null;
  #pollError: string | null = null;
  #changedAt: number | null = null;
  /** The situation that the last successful poll was started for, and when. */
  #handled: { situation: string; at: number } | null;
  #failures = 0;
  #notBefore = 0;

  constructor(public project: Project, public task: Task, readonly firstSeenAt: number) {
    this.#handled = hasOpenPullRequest(task) ? null : { situation: this.#situation(), at: firstSeenAt };
  }

  get problem(): string | null {
    return this.#pollError ?? (hasOpenPullRequest(this.task) ? this.#lookError : null);
  }

  see(glance: Known<Glance>, now: number): void {
    this.#lookError = glance.known ? null : glance.error;
    if (!glance.known) return;
    if (this.glance && this.glance.fingerprint !== glance.value.fingerprint) {
      this.#changedAt = now;
      this.#notBefore = 0;
    }
    this.glance = glance.value;
  }

  /** Whether its next change is likely to come soon. A draft is waiting for CI, even if no check shows yet. */
  isActive(now: number): boolean {
    if (this.#changedAt !== null && now - this.#changedAt < AFTER_CHANGE_MS) return true;
    const awaitsCi = this.glance?.isCiRunning || this.task.state === "draft";
    return awaitsCi && now - (this.#changedAt ?? this.firstSeenAt) < LONGEST_HURRY_MS;
  }

  needsPoll(now: number): boolean {
    if (now < this.#notBefore || (hasOpenPullRequest(this.task) && !this.glance)) return false;
    if (this.#handled?.situation !== this.#situation()) return true;
    const graceEnd = Date.parse(this.task.head_seen_at ?? "") + this.project.ci.grace_seconds * SECOND_MS;
    return this.task.cached?.ci === "pending" && this.#handled.at < graceEnd && graceEnd <= now;
  }

  /** Returns what to call with the poll's result. Until one succeeds, the change still counts as new. */
  startPoll(at: number): (result: { isDone: boolean; error: string | null }, now: number) => void {
    const situation = this.#situation();
    return ({ isDone, error }, now) => {
      if (isDone) this.#handled = { situation, at };
      this.#pollError = error;
      this.#failures = isDone ? 0 : this.#failures + 1;
      // A poll that was left undone without an error only found the task busy, so it is tried again sooner.
      const longest = error ? LONGEST_RETRY_MS : MINUTE_MS;
      this.#notBefore = (isDone ? at : now) + Math.min(BETWEEN_POLLS_MS * 2 ** this.#failures, longest);
    };
  }

  /** A new state or an agent's end can call for a move although the forge shows nothing new. */
  #situation(): string {
    const ended = Object.values(this.task.agent_launches).flatMap(({ finished_at }) => finished_at ?? []);
    return JSON.stringify([this.glance?.fingerprint, this.task.state, ended]);
  }
}
