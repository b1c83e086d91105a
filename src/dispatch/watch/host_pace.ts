import type { GlanceAnswer } from "../../forges/glance.ts";
import { HOUR_MS, MINUTE_MS, SECOND_MS } from "../../platform/clock.ts";
import type { WatchHealth } from "./health.ts";

const ACTIVE_MS = 5 * SECOND_MS;
/** With the scheduled poll's requests, this stays within 240 an hour. */
const IDLE_MS = 17 * SECOND_MS;
const WOKEN_MS = 2 * SECOND_MS;
const LONGEST_BACK_OFF_MS = 2 * MINUTE_MS;
const POINTS_AN_HOUR = 1000;
/** The share of the quota that is left to the scheduled poll and to the user's own calls. */
const RESERVE = 1 / 5;

type Pause = WatchHealth["pauses"][string];

/** When one forge host may be asked again. Times are milliseconds of the wall clock, which goes on during sleep. */
export class HostPace {
  #askedAt = -Infinity;
  #cost = 1;
  #isWoken = false;
  #failures = 0;
  #error: string | null = null;

  /** Not even a wake-up ends a `pause`. */
  constructor(public pause: Pause | null = null) {}

  /** Why the host is being left alone, if it is. */
  problem(now: number): string | null {
    if (!this.pause || !this.isPaused(now)) return this.#error;
    return `${this.pause.reason} (until ${new Date(this.pause.until).toTimeString().slice(0, 5)})`;
  }

  isPaused(now: number): boolean {
    return this.pause !== null && now < this.pause.until;
  }

  wake(): void {
    this.#isWoken = true;
  }

  isDue(now: number, isActive: boolean): boolean {
    if (this.isPaused(now)) return false;
    const usual = this.#failures > 0
      ? Math.min(ACTIVE_MS * 2 ** this.#failures, LONGEST_BACK_OFF_MS)
      : isActive
      ? ACTIVE_MS
      : IDLE_MS;
    const affordable = Math.max(usual, this.#cost * HOUR_MS / POINTS_AN_HOUR);
    return now - this.#askedAt >= (this.#isWoken ? WOKEN_MS * this.#cost : affordable);
  }

  asked(now: number): void {
    this.#askedAt = now;
    this.#isWoken = false;
  }

  answered({ glances, cost, quota, retryAfterSeconds }: GlanceAnswer, now: number): void {
    const gaps = glances.flatMap((glance) => glance.known ? [] : [glance]);
    const refusal = gaps.find(({ rateLimited }) => rateLimited);
    this.#cost = Math.max(cost, 1);
    this.#error = gaps.length === glances.length ? gaps[0]?.error ?? null : null;
    this.#failures = this.#error || refusal ? this.#failures + 1 : 0;
    this.pause = null;
    if (retryAfterSeconds) {
      this.hold(now, retryAfterSeconds * SECOND_MS, (refusal ?? gaps[0])?.error ?? "it asked for a pause");
    } else if (refusal) {
      this.hold(now, MINUTE_MS * 2 ** Math.min(this.#failures - 1, 4), refusal.error);
    } else if (quota && quota.remaining < quota.limit * RESERVE) {
      const reason =
        `the last ${quota.remaining} of its quota of ${quota.limit} are left to you and the scheduled poll`;
      this.hold(now, Math.max(quota.resetsInSeconds * SECOND_MS || 0, MINUTE_MS), reason);
    }
  }

  hold(now: number, milliseconds: number, reason: string): void {
    this.pause = { until: Math.max(now + milliseconds, this.pause?.until ?? 0), reason };
  }
}
