import { wordsOf } from "../../forges/words.ts";
import { plural } from "../../platform/wording.ts";
import { askReview } from "../../tasks/ask_review.ts";
import { retriggerCi, skipCi } from "../../tasks/change_state.ts";
import { confirmed, Moved, Outcome } from "./action.tsx";

export const SKIP_CI = confirmed("skip-ci", {
  explain: ({ context }) =>
    `The ${wordsOf(context.project).request} is marked ready for review although its checks are red. ` +
    "Red checks are then ignored until the task goes back to draft.",
  perform: async ({ context, task }, visit) => <Moved visit={visit} move={await skipCi(context, task)} />,
});

export const RERUN_CI = confirmed("rerun-ci", {
  explain: ({ context }) =>
    `The checks run again, and the ${
      wordsOf(context.project).request
    } is a draft until they pass. Its reviews still count.`,
  async perform({ context, task }, visit) {
    const { task: moved, workflowRuns } = await retriggerCi(context, task);
    const says = `Restarted ${plural(workflowRuns.length, "run")}. The task is in ${moved.state}.`;
    return <Outcome visit={visit} task={task} title="CI is running again" says={says} />;
  },
});

export const ASK_REVIEW = confirmed("ask-review", {
  explain: () => "The last round's reviewers are asked to look again. No comment is posted.",
  async perform({ context, task }, visit) {
    const { asked, alreadyAsked, refused } = await askReview(context, task);
    const says = [
      asked.length > 0 && `Asked ${asked.join(", ")} to review again.`,
      alreadyAsked.length > 0 && `Already waiting for ${alreadyAsked.join(", ")}.`,
      refused.length > 0 && `Cannot ask ${refused.join(", ")}: only those with access to the repository can be asked.`,
    ].filter(Boolean).join(" ");
    return refused.length > 0
      ? <Outcome visit={visit} task={task} title="Not everyone was asked" says={says} tone="bad" />
      : <Outcome visit={visit} task={task} title="Review requested" says={says} />;
  },
});
