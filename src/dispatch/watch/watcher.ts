import type { Forge } from "../../forges/forge.ts";
import type { GlanceAnswer } from "../../forges/glance.ts";
import type { Repository } from "../../forges/pull_request.ts";
import { MINUTE_MS, SECOND_MS, timestamp } from "../../platform/clock.ts";
import { summaryOf } from "../../platform/errors.ts";
import { unlessAbsent } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { unknownBecause } from "../../platform/known.ts";
import { watcherLockPath } from "../../platform/wake_watcher.ts";
import { abridged } from "../../platform/wording.ts";
import type { ChangedPoll } from "./child_processes.ts";
import { AFTER_CHANGE_MS, FollowedTask, hasOpenPullRequest } from "./followed_task.ts";
import { HEARTBEAT_MS, readWatchHealth, type WatchHealth, writeWatchHealth } from "./health.ts";
import { HostPace } from "./host_pace.ts";
import { surveyor } from "./survey.ts";

const SURVEY_MS = 15 * SECOND_MS;
const POLLS_AT_ONCE = 4;

export interface WatcherWork {
  poll(host: Host, project: string, branches: readonly string[]): Promise<ChangedPoll>;
  print(line: string): void;
}

/** One forge host, with the tasks whose pull requests it holds. */
interface Lane {
  forge: Forge;
  pace: HostPace;
  members: { followed: FollowedTask; repository: Repository }[];
  cursor?: string;
  isLooking: boolean;
}

/** Notices which tasks have changed, and has them polled. What a change means is for the poll to decide. */
export class Watcher {
  readonly #host: Host;
  readonly #work: WatcherWork;
  readonly #survey: ReturnType<typeof surveyor>;
  readonly #earlierPauses: WatchHealth["pauses"];
  readonly #lanes = new Map<string, Lane>();
  readonly #polling = new Set<string>();
  readonly #underWay = new Set<Promise<void>>();
  #followed = new Map<string, FollowedTask>();
  #surveyProblems: string[] = [];
  #surveyedAt = -Infinity;
  #wokenAt = -Infinity;
  #wakeSignal: number | undefined;
  #reported = { at: -Infinity, text: "", problems: [] as string[] };

  constructor(host: Host, work: WatcherWork) {
    this.#host = host;
    this.#work = work;
    this.#survey = surveyor(host);
    const earlier = readWatchHealth(host);
    // If the clock has been set back since, those times mean nothing.
    this.#earlierPauses = earlier && new Date(earlier.seen_at) <= host.now() ? earlier.pauses : {};
    this.#wakeSignal = this.#readWakeSignal();
  }

  /** Starts the looks and polls that are due. It does not wait for them, so a slow host holds up no other. */
  async step(): Promise<void> {
    const now = this.#now();
    const signal = this.#readWakeSignal();
    const isWoken = signal !== this.#wakeSignal;
    this.#wakeSignal = signal;
    if (isWoken) this.#wokenAt = now;
    if (isWoken || now - this.#surveyedAt >= SURVEY_MS) await this.#readTasks(now);
    for (const [hostname, lane] of this.#lanes) {
      if (isWoken) lane.pace.wake();
      const open = lane.members.filter(({ followed }) => hasOpenPullRequest(followed.task));
      const isActive = now - this.#wokenAt < AFTER_CHANGE_MS || open.some(({ followed }) => followed.isActive(now));
      if (open.length > 0 && !lane.isLooking && lane.pace.isDue(now, isActive)) {
        lane.pace.asked(now);
        this.#start(this.#look(hostname, lane, open));
      }
      this.#startPolls(lane);
    }
    this.#report(now);
  }

  /** Resolves once no look or poll is under way. */
  async settled(): Promise<void> {
    while (this.#underWay.size > 0) await Promise.all(this.#underWay);
  }

  async #readTasks(now: number): Promise<void> {
    this.#surveyedAt = now;
    const { projects, problems } = await this.#survey()
      .catch((error) => ({ projects: [], problems: [summaryOf(error)] }));
    this.#surveyProblems = problems;
    const before = this.#followed;
    this.#followed = new Map();
    for (const lane of this.#lanes.values()) lane.members = [];
    for (const { project, forge, repository, tasks } of projects) {
      const lane = this.#lanes.get(repository.host) ??
        { forge, pace: new HostPace(this.#earlierPauses[repository.host]), members: [], isLooking: false };
      this.#lanes.set(repository.host, Object.assign(lane, { forge }));
      for (const task of tasks) {
        const key = JSON.stringify([project.name, task.branch, repository, task.pr_number]);
        const followed = Object.assign(before.get(key) ?? new FollowedTask(project, task, now), { project, task });
        this.#followed.set(key, followed);
        lane.members.push({ followed, repository });
      }
    }
  }

  async #look(hostname: string, lane: Lane, open: Lane["members"]): Promise<void> {
    lane.isLooking = true;
    const pullRequests = open.map(({ followed: { task, glance }, repository }) => (
      { repository, number: Number(task.pr_number), headSha: task.head_sha ?? null, last: glance }
    ));
    const answer = await lane.forge.glance?.(this.#host, { hostname, pullRequests, cursor: lane.cursor })
      .catch((error): GlanceAnswer => ({ glances: open.map(() => unknownBecause(error)), cost: 1 }));
    lane.isLooking = false;
    if (!answer) return;
    lane.cursor = answer.cursor ?? lane.cursor;
    lane.pace.answered(answer, this.#now());
    answer.glances.forEach((glance, index) => open[index]?.followed.see(glance, this.#now()));
    this.#startPolls(lane);
  }

  #startPolls(lane: Lane): void {
    const now = this.#now();
    const hasOpen = lane.members.some(({ followed }) => hasOpenPullRequest(followed.task));
    if (lane.isLooking || lane.pace.isPaused(now) || (hasOpen && lane.pace.problem(now))) return;
    const due = lane.members.map(({ followed }) => followed).filter((followed) => followed.needsPoll(now));
    for (const [project, tasks] of Map.groupBy(due, ({ project }) => project.name)) {
      if (this.#polling.size < POLLS_AT_ONCE && !this.#polling.has(project)) {
        this.#start(this.#poll(lane, project, tasks));
      }
    }
  }

  async #poll(lane: Lane, project: string, tasks: readonly FollowedTask[]): Promise<void> {
    this.#polling.add(project);
    const endings = new Map(tasks.map((followed) => [followed.task.branch, followed.startPoll(this.#now())]));
    const branches = [...endings.keys()];
    const poll = await this.#work.poll(this.#host, project, branches).catch((error): ChangedPoll => ({
      lines: [],
      tasks: branches.map((branch) => ({ branch, isDone: false, error: summaryOf(error) })),
      rateLimited: false,
    }));
    this.#polling.delete(project);
    this.#surveyedAt = -Infinity;
    const results = new Map(poll.tasks.map((result) => [result.branch, result]));
    for (const [branch, end] of endings) end(results.get(branch) ?? { isDone: false, error: null }, this.#now());
    if (poll.rateLimited) lane.pace.hold(this.#now(), MINUTE_MS, "a poll met a rate limit");
    for (const line of poll.lines) this.#work.print(`[${project}] ${line}`);
  }

  #report(now: number): void {
    const lanes = [...this.#lanes];
    const problems = [...this.#surveyProblems, ...lanes.flatMap(([hostname, lane]) => problemsOf(hostname, lane, now))];
    const pauses = Object.fromEntries(lanes.flatMap(([name, { pace }]) => pace.pause ? [[name, pace.pause]] : []));
    const text = JSON.stringify([problems, pauses]);
    const before = this.#reported;
    if (text === before.text && now - before.at < HEARTBEAT_MS) return;
    this.#reported = { at: now, text, problems };
    for (const problem of problems) if (!before.problems.includes(problem)) this.#work.print(`⚠️ ${problem}`);
    if (problems.length === 0 && before.problems.length > 0) this.#work.print("The watcher has recovered.");
    writeWatchHealth(this.#host, { seen_at: timestamp(new Date(now)), problems, pauses });
  }

  #start(work: Promise<void>): void {
    const tracked = work.catch((error) => this.#host.warn(summaryOf(error))).finally(() =>
      this.#underWay.delete(tracked)
    );
    this.#underWay.add(tracked);
  }

  #readWakeSignal(): number | undefined {
    return unlessAbsent(() => Deno.statSync(watcherLockPath(this.#host)))?.mtime?.getTime();
  }

  #now(): number {
    return this.#host.now().getTime();
  }
}

/** The host's own problem, or else one line for each distinct problem of its tasks. */
function problemsOf(hostname: string, { pace, members }: Lane, now: number): string[] {
  const tasks = members.map(({ followed }) => followed);
  const own = tasks.some(({ task }) => hasOpenPullRequest(task)) && pace.problem(now);
  if (own) return [`${hostname}: ${own}`];
  return [...Map.groupBy(tasks.filter(({ problem }) => problem), ({ problem }) => problem)]
    .map(([problem, alike]) => `${abridged(alike.map(({ task }) => task.branch), 1)}: ${problem}`);
}
