/** A time on the morning in which these tests take place. */
export const at = (minute) => new Date(Date.UTC(2026, 2, 2, 9, minute)).toISOString();

export function aPullRequest(fields = {}) {
  return {
    ...{ number: 1, state: "open", isDraft: false, author: "author", createdAt: at(0), readyAt: null, headSha: "head" },
    ...{ mergeable: "clean", checks: [], reviews: [], labelEvents: [] },
    ...fields,
  };
}
