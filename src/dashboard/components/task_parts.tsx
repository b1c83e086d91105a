import type { FC } from "hono/jsx";
import type { InboxEntry, InboxRow } from "../../inbox/inbox.ts";
import { sha256 } from "../../platform/sha256.ts";
import { dialogPath, historyPath, type TaskName } from "../links.ts";
import { Menu } from "./controls.tsx";
import { Icon } from "./icon.tsx";
import { toneOf } from "./tone.ts";

/** Stays the same across refreshes, which is how focus and an open menu stay with their task. */
export function elementIdOf({ project, branch }: TaskName): string {
  return `task-${sha256(`${project}/${branch}`).slice(0, 12)}`;
}

export function titleOf({ cells }: InboxRow): string {
  return cells.Issue === "-" ? cells.Task : cells.Issue;
}

export const StateBadge: FC<{ entry: InboxEntry }> = ({ entry }) => (
  <span class={`badge ${toneOf(entry.state)}`}>{entry.state_label}</span>
);

export const TaskMenu: FC<{ entry: InboxEntry; class: string }> = ({ entry, class: buttonClass }) => (
  <Menu id={`${elementIdOf(entry)}-menu`} label={`Actions for ${entry.branch}`} icon="menu" class={buttonClass}>
    <a href={historyPath(`${entry.project}/${entry.branch}`)}>
      <Icon name="history" />Task history
    </a>
    <button type="button" data-dialog={dialogPath("force-state", entry)}>
      <Icon name="swap" />Force state
    </button>
    {entry.state === "ci-red" && (
      <button type="button" data-dialog={dialogPath("skip-ci", entry)}>
        <Icon name="skip" />Skip CI
      </button>
    )}
    <button type="button" class={entry.state === "closed" ? "bad" : undefined} data-dialog={dialogPath("close", entry)}>
      <Icon name="trash" />Close the task
    </button>
  </Menu>
);
