import { wordsOf } from "../../forges/words.ts";
import { PabloError } from "../../platform/errors.ts";
import { sha256 } from "../../platform/sha256.ts";
import { hasBusySession } from "../../tasks/agents/backend_sessions.ts";
import { inspectForClose } from "../../tasks/close/blockers.ts";
import { CloseBlockedError, closeTask } from "../../tasks/close/close_task.ts";
import { nameFiles } from "../../tasks/close/notes.ts";
import { findUserFiles } from "../../tasks/close/user_files.ts";
import { TRASH_DAYS } from "../../tasks/closed_tasks.ts";
import type { Task } from "../../tasks/task.ts";
import { liveRunsOf } from "../../tasks/task_runs.ts";
import { Dialog, Tick } from "../components/dialog.tsx";
import { Notice, Warnings } from "../components/panels.tsx";
import { actionPath } from "../links.ts";
import { type Action, Note, subtitleOf, targetOf } from "./action.tsx";

const LISTED_BLOCKERS = 200;

export const CLOSE_TASK: Action = {
  async Form({ visit, error }) {
    const { context, task } = targetOf(visit);
    const { blockers, worktree } = await inspectForClose(context, task);
    const files = worktree ? await findUserFiles(context, task, true) : [];
    const isBusy = await hasBusySession(context, task);
    const live = liveRunsOf(visit.host, task);
    const submit = { action: actionPath("close", task), label: "Close the task", dangerous: true };
    const shownError = error instanceof CloseBlockedError
      ? new PabloError("Nothing was closed: the unsaved work has changed", { hint: "Check the list again." })
      : error;
    return (
      <Dialog title="Close the task" subtitle={subtitleOf(task)} submit={submit} error={shownError}>
        <p>This removes its worktree and its local branch. The remote branch and the task's history stay.</p>
        {files.length > 0 && <p>These ignored files move to the trash, for {TRASH_DAYS} days: {nameFiles(files)}</p>}
        {hasOpenPullRequest(task) && (
          <Notice tone="warn">
            <p>{wordsOf(context.project).Numbered(task.pr_number)} stays open.</p>
          </Notice>
        )}
        {blockers.length > 0 && (
          <Notice tone="warn">
            <strong>This work exists nowhere else</strong>
            <ul>
              {blockers.slice(0, LISTED_BLOCKERS).map((blocker) => <li>{blocker}</li>)}
              {blockers.length > LISTED_BLOCKERS && <li>and {blockers.length - LISTED_BLOCKERS} more</li>}
            </ul>
            <Tick name="discard" value={fingerprintOf(blockers)} required>
              Discard it. It is first saved under a trash ref, and the command to get it back is shown next.
            </Tick>
          </Notice>
        )}
        {live.length > 0 && (
          <Tick name="stop" required>Stop {live.map(({ agent, status }) => `${agent} (${status})`).join(" and ")}</Tick>
        )}
        {isBusy && live.length === 0 && (
          <Tick name="stop" required>Close it under the session that is at work there</Tick>
        )}
        {task.teardown_failure && <Tick name="skip-teardown">Skip the teardown script, which failed last time</Tick>}
      </Dialog>
    );
  },

  async perform(visit) {
    const { context, task } = targetOf(visit);
    const { discard: agreedTo, stop } = visit.query;
    const blockers = agreedTo ? (await inspectForClose(context, task)).blockers : [];
    const discard = agreedTo === fingerprintOf(blockers) ? blockers : undefined;
    const skipTeardown = visit.query["skip-teardown"] !== undefined;
    const { notes } = await closeTask(context, task, { stopAgents: stop !== undefined, skipTeardown, discard });
    return (
      <Dialog title="Task closed" subtitle={subtitleOf(task)}>
        <Notice tone="good">
          <p>{task.branch} has left the board.</p>
        </Notice>
        {notes.map((note) => <Note note={note} />)}
        <Warnings messages={visit.warnings} />
      </Dialog>
    );
  },
};

/** Sent with the confirmation, so that it holds only for the blockers that the user saw. */
function fingerprintOf(blockers: readonly string[]): string {
  return sha256(JSON.stringify(blockers));
}

/** A pull request whose state no poll has cached yet counts as open. */
function hasOpenPullRequest({ pr_number, merged, cached }: Task): boolean {
  return pr_number !== null && !merged && cached?.pr?.state !== "merged" && cached?.pr?.state !== "closed";
}
