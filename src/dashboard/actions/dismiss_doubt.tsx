import { PabloError } from "../../platform/errors.ts";
import { dismissDoubt } from "../../tasks/dismiss_doubt.ts";
import { confirmed, Outcome } from "./action.tsx";

export const DISMISS_DOUBT = confirmed("checked", {
  explain: (_target, { query }) => `The resolver asked for another look at: ${query.doubt ?? "its result"}`,
  async perform({ context, task }, visit) {
    if (!await dismissDoubt(context.host, task, visit.query.doubt)) {
      throw new PabloError("The resolver has asked about something else since. Reload the page to read it.");
    }
    return <Outcome visit={visit} task={task} title="Marked as checked" says="It has left the inbox." />;
  },
});
