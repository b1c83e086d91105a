export const STATE_NAMES = [
  "in-progress",
  "waiting",
  "draft",
  "ci-red",
  "ready-to-review",
  "waiting-review",
  "approved",
  "needs-testing",
  "request-changes",
  "testing-failed",
  "closed",
] as const;

export type StateName = typeof STATE_NAMES[number];
