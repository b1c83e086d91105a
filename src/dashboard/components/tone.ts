/** A colour's meaning, and the class that sets it. */
export type Tone = "good" | "warn" | "bad" | "info" | "accent" | "neutral";

const TONES: Record<Exclude<Tone, "neutral">, readonly string[]> = {
  good: ["approved", "succeeded", "synced", "up-to-date"],
  warn: ["request-changes", "dirty", "lease-failed", "local-rewrite", "remote-rewrite", "stopped"],
  bad: ["ci-red", "testing-failed", "closed", "failed", "timed-out", "conflict", "error"],
  info: ["ready-to-review", "waiting-review", "needs-testing", "running", "would-sync"],
  accent: ["in-progress"],
};

/** For a task's state, a run's status or a sync result. */
export function toneOf(name: string | null): Tone {
  return (Object.keys(TONES) as (keyof typeof TONES)[]).find((tone) => TONES[tone].includes(name ?? "")) ?? "neutral";
}
