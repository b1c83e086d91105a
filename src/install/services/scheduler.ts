import type { Config } from "../../config/config.ts";
import type { Host } from "../../platform/host.ts";
import type { MarkedFile, MarkedPath } from "../changes.ts";

export const SERVICE_NAMES = ["dispatch", "prune", "watch", "web"] as const;

export type ServiceName = typeof SERVICE_NAMES[number];

export interface ScheduledService {
  name: ServiceName;
  description: string;
  /** The arguments that it gives pablo: plain words, which need no quoting. */
  command: readonly string[];
  schedule: { kind: "every"; minutes: number } | { kind: "daily"; hour: number } | { kind: "always" };
  limitMinutes: number | null;
}

export function backgroundJobs(tickMinutes: number): [dispatch: ScheduledService, ...others: ScheduledService[]] {
  return [
    {
      name: "dispatch",
      description: "PABLO: poll pull requests and sync branches",
      command: ["system:dispatch"],
      schedule: { kind: "every", minutes: tickMinutes },
      limitMinutes: null,
    },
    {
      name: "prune",
      description: "PABLO: remove old logs and runs",
      command: ["system:prune"],
      schedule: { kind: "daily", hour: 3 },
      limitMinutes: 30,
    },
    {
      name: "watch",
      description: "PABLO: react to changes of pull requests",
      command: ["system:dispatch", "--watch"],
      schedule: { kind: "always" },
      limitMinutes: null,
    },
    {
      name: "web",
      description: "PABLO: dashboard",
      command: ["web"],
      schedule: { kind: "always" },
      limitMinutes: null,
    },
  ];
}

/** A project added later is watched unless it says otherwise, so having none yet is no reason to do without. */
export function isServiceWanted(name: ServiceName, config: Config, choices: { web: boolean }): boolean {
  if (name !== "watch") return name !== "web" || choices.web;
  return config.setting("state_polling.watch") || config.projects.some(({ state_polling }) => state_polling.watch);
}

/** The system's service manager. */
export interface Scheduler {
  label: string;
  /** False in a container, or wherever the user has no session with it. */
  isUsable(host: Host): Promise<boolean>;
  paths(host: Host, job: ServiceName): MarkedPath[];
  render(host: Host, job: ScheduledService, environment: Record<string, string>): MarkedFile[];
  /** Starts jobs whose files are written. Returns notes for the user. */
  start(host: Host, jobs: readonly { job: ScheduledService; changed: boolean }[]): Promise<string[]>;
  /** Stops a job whose files are about to be removed. What it has started lives on. */
  stop(host: Host, job: ServiceName): Promise<void>;
  /** Removes what the manager itself wrote about a job. Works without the manager. */
  removeTraces(host: Host, job: ServiceName): void;
  /** Called once files have been removed. */
  forgetRemoved(host: Host): Promise<void>;
  isActive(host: Host, job: ServiceName): Promise<boolean>;
  /** The tick of the installed dispatch job; null when it cannot be read. */
  installedTickMinutes(host: Host): number | null;
}
