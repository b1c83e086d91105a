import { wordsOf } from "../../forges/words.ts";
import { skipCi } from "../../tasks/change_state.ts";
import { Dialog } from "../components/dialog.tsx";
import { actionPath } from "../links.ts";
import { type Action, Moved, subtitleOf, targetOf } from "./action.tsx";

export const SKIP_CI: Action = {
  Form({ visit, error }) {
    const { context, task } = targetOf(visit);
    const submit = { action: actionPath("skip-ci", task), label: "Skip CI" };
    return (
      <Dialog title="Skip CI" subtitle={subtitleOf(task)} submit={submit} error={error}>
        <p>
          The {wordsOf(context.project).request}{" "}
          is marked ready for review although its checks are red. Red checks are then ignored until the task goes back
          to draft.
        </p>
      </Dialog>
    );
  },

  async perform(visit) {
    const { context, task } = targetOf(visit);
    return <Moved visit={visit} move={await skipCi(context, task)} />;
  },
};
