import type { FC } from "hono/jsx";
import type { InboxEntry, InboxRow } from "../../inbox/inbox.ts";
import { sha256 } from "../../platform/sha256.ts";
import { STATES } from "../../tasks/states.ts";
import { historyPath, type TaskName } from "../links.ts";
import { ActionButton, type ButtonName } from "./action_button.tsx";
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
  <>
    <span class={`badge ${toneOf(entry.state)}`}>{entry.state_label}</span>
    {entry.ci.ignored && <span class="badge warn">CI skipped</span>}
    {entry.yolo && <span class="badge warn">yolo</span>}
  </>
);

export const TaskMenu: FC<{ entry: InboxEntry; class: string }> = ({ entry, class: buttonClass }) => (
  <Menu id={`${elementIdOf(entry)}-menu`} label={`Actions for ${entry.branch}`} icon="menu" class={buttonClass}>
    <a href={historyPath(`${entry.project}/${entry.branch}`)}>
      <Icon name="history" />Task history
    </a>
    {actionsFor(entry).map((name) => (
      <ActionButton name={name} task={entry} class={name === "close" && entry.state === "closed" ? "bad" : ""} />
    ))}
  </Menu>
);

function actionsFor({ state, agents, pr, yolo }: InboxEntry): ButtonName[] {
  const isBusy = agents.running + agents.queued > 0;
  const isOpen = pr !== null && pr.state !== "merged" && pr.state !== "closed";
  const offers: [ButtonName, boolean][] = [
    ["force-state", true],
    ["relaunch", !isBusy && STATES[state].launches !== undefined],
    ["stop", isBusy],
    ["rerun-ci", isOpen],
    ["skip-ci", state === "ci-red"],
    ["ask-review", isOpen],
    ["sync", state !== "closed" && pr?.state !== "merged"],
    [state === "waiting" ? "resume" : "pause", !STATES[state].cannotPause],
    [yolo ? "yolo-off" : "yolo-on", true],
    ["close", true],
  ];
  return offers.filter(([, isOffered]) => isOffered).map(([name]) => name);
}
