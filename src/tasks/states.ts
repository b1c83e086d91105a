import { type LaunchName, STARTUP_SCRIPT } from "../domain/agent_name.ts";
import type { StateName } from "../domain/state_name.ts";
import * as entry from "./entry_actions.ts";

export interface State {
  label: string;
  /** Its place in a list of tasks. */
  rank: number;
  onEntry?: entry.EntryAction;
  /** What the entry action launches. */
  launches?: readonly LaunchName[];
  /** The pull request goes back to draft when that agent succeeds. */
  draftsAfterPlan?: true;
  cannotPause?: true;
  /** `/pablo-commit-and-pr` stops in this state. */
  cannotShip?: true;
}

/** The one table of states. What moves a task out of each is in poller/decide.ts. */
export const STATES: Record<StateName, State> = {
  "in-progress": {
    label: "🔨 in-progress",
    rank: 10,
    onEntry: entry.startWork,
    launches: ["task-analyst", STARTUP_SCRIPT],
  },
  "waiting": { label: "🥱 waiting", rank: 9, onEntry: entry.pause, cannotShip: true },
  "draft": { label: "📝 draft", rank: 8, onEntry: entry.returnToDraft },
  "ci-red": { label: "🔴 ci-red", rank: 7, onEntry: entry.analyseCi, launches: ["ci-analyst"] },
  "ready-to-review": { label: "👀 waiting-review", rank: 6, onEntry: entry.askForReview, cannotShip: true },
  "waiting-review": { label: "👀 waiting-review", rank: 5 },
  "approved": { label: "✅ approved", rank: 3, onEntry: entry.passToQa },
  "needs-testing": { label: "🧪 needs-testing", rank: 2, onEntry: entry.setQaBaseline },
  "request-changes": {
    label: "🔁 request-changes",
    rank: 4,
    onEntry: entry.analyseReviews,
    launches: ["pr-feedback"],
    draftsAfterPlan: true,
    cannotPause: true,
  },
  "testing-failed": {
    label: "🚨 testing-failed",
    rank: 1,
    onEntry: entry.analyseQa,
    launches: ["task-feedback"],
    draftsAfterPlan: true,
    cannotPause: true,
  },
  "closed": { label: "🚫 closed", rank: 11, cannotShip: true },
};

export function launchesIn(state: StateName, agent: LaunchName): boolean {
  return STATES[state].launches?.includes(agent) ?? false;
}
