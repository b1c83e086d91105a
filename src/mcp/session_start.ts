import type { Config } from "../config/config.ts";
import { lastSuccess } from "../dispatch/stamps.ts";
import { buildInbox, type InboxEntry, splitInbox } from "../inbox/inbox.ts";
import { formatAge, timestamp } from "../platform/clock.ts";
import type { Host } from "../platform/host.ts";
import { NoSuchTaskError, selectTask } from "../tasks/select_task.ts";
import { describeRules, readUserRules, STANDING_RULES } from "./rules.ts";

/** What an agent should know before it does anything. */
export interface SessionStart {
  rules: readonly string[];
  user_rules: string[];
  /** The task whose worktree holds the current folder. */
  current_task: InboxEntry | null;
  waiting: InboxEntry[];
  other_tasks: number;
  projects: { name: string; last_poll: string | null }[];
}

/** Reads local files only, so it is as fresh as each project's last poll. */
export async function sessionStart(host: Host, config: Config): Promise<SessionStart> {
  const rows = buildInbox(host, config);
  const { waiting, others } = splitInbox(rows);
  const here = await selectTask(host, config, {}).then(({ task }) => task, (error) => {
    if (!(error instanceof NoSuchTaskError)) throw error;
  });
  const current = rows.find(({ entry }) => entry.project === here?.project && entry.branch === here.branch);
  return {
    rules: STANDING_RULES,
    user_rules: readUserRules(host),
    current_task: current?.entry ?? null,
    waiting: waiting.map(({ entry }) => entry),
    other_tasks: others.length,
    projects: config.projects.map(({ name }) => {
      const polled = lastSuccess(host, name, "poll");
      return { name, last_poll: polled && timestamp(polled) };
    }),
  };
}

export function describeSessionStart(session: SessionStart, now: Date): string {
  const { current_task: current, waiting } = session;
  const projects = session.projects.map(({ name, last_poll: polled }) =>
    `${name} (${polled ? `polled ${formatAge(polled, now)}` : "not polled yet"})`
  );
  const waitingLines = waiting.map((task) =>
    `\n- ${describeTask(task)}\n  ${task.attention?.reason}: ${task.attention?.command}`
  );
  return [
    describeRules(session.user_rules),
    `Current task: ${current ? describeTask(current) : "none; this folder is not a task's worktree"}`,
    `Waiting for the user:${waitingLines.join("") || " nothing"}`,
    `Other tasks: ${session.other_tasks}\nProjects: ${projects.join(", ") || "none; add one with pablo project:new"}`,
  ].join("\n\n");
}

/** The title is quoted and stays on its line, so that it cannot pass for a rule. */
function describeTask({ project, branch, state, issue, summary }: InboxEntry): string {
  const title = issue?.title ?? summary;
  return `${branch} in ${project}, ${state}${title ? `, ${JSON.stringify(title)}` : ""}`;
}
