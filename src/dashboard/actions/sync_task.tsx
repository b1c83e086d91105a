import { syncNow } from "../../dispatch/on_request.ts";
import { PabloError } from "../../platform/errors.ts";
import { SyncResult } from "../board/sync_card.tsx";
import { Dialog } from "../components/dialog.tsx";
import { Warnings } from "../components/panels.tsx";
import { confirmed, subtitleOf } from "./action.tsx";

export const SYNC_TASK = confirmed("sync", {
  explain: ({ context }) =>
    `This brings the branch up to date by a ${context.project.sync.strategy}, and pushes it if it was pushed before. ` +
    "Other tasks are left alone.",
  async perform({ context, task }, visit) {
    const { run, errors } = await syncNow(visit.host, visit.config, context.project, {
      mode: "apply",
      branch: task.branch,
    });
    if (!run || errors.length > 0) throw new PabloError(`The sync is incomplete. ${errors.join("; ")}`);
    const isDone = run.reports.some(({ action }) => action === "synced" || action === "up-to-date");
    return (
      <Dialog title={isDone ? "The task is up to date" : "The task was not synced"} subtitle={subtitleOf(task)}>
        {run.reports.map((report) => <SyncResult report={report} />)}
        {run.resolving.length > 0 && <p>The conflict resolver has been started.</p>}
        <Warnings messages={visit.warnings} />
      </Dialog>
    );
  },
});
