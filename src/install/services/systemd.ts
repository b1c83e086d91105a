import Handlebars from "handlebars";
import { join } from "node:path";
import serviceTemplate from "../../../templates/services/systemd.service.hbs" with { type: "text" };
import timerTemplate from "../../../templates/services/systemd.timer.hbs" with { type: "text" };
import { readText, removePath } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import type { Argv } from "../../platform/program.ts";
import { type MarkedFile, type MarkedPath, removeIfEmpty } from "../changes.ts";
import { inHome, installedExecutable } from "../locations.ts";
import type { ScheduledService, Scheduler, ServiceName } from "./scheduler.ts";
import { demand, succeeds } from "./service_manager.ts";

export const SYSTEMD: Scheduler = {
  label: "systemd",
  isUsable: (host) => succeeds(host, systemctl("show-environment")),
  paths: (host, job) => [...new Set([`pablo-${job}.service`, startingUnit(job)])].map((name) => unit(host, name)),
  render,
  async start(host, jobs): Promise<string[]> {
    const units = jobs.map(({ job }) => startingUnit(job.name));
    await demand(host, systemctl("daemon-reload"));
    await demand(host, systemctl("enable", ...units));
    await demand(host, systemctl("restart", ...units));
    if (await succeeds(host, ["loginctl", "--no-ask-password", "enable-linger"])) return [];
    return ['The services run only while you are logged in. To change that: sudo loginctl enable-linger "$USER"'];
  },
  stop: (host, job) => demand(host, systemctl("disable", "--now", startingUnit(job))),
  removeTraces(host, job): void {
    const wanted = unit(host, `${isResident(job) ? "default" : "timers"}.target.wants`).path;
    removePath(join(wanted, startingUnit(job)));
    removeIfEmpty(wanted);
    // Where systemd notes a persistent timer's last run.
    removePath(inHome(host, ".local/share/systemd/timers", `stamp-${startingUnit(job)}`));
  },
  forgetRemoved: (host) => demand(host, systemctl("daemon-reload")),
  isActive: (host, job) => succeeds(host, systemctl("is-active", startingUnit(job))),
  installedTickMinutes(host): number | null {
    const calendar = /^OnCalendar=\*:0(?:\/(\d+))?$/m.exec(readText(unit(host, startingUnit("dispatch")).path) ?? "");
    return calendar && Number(calendar[1] ?? 60);
  },
};

function systemctl(...args: string[]): Argv {
  return ["systemctl", "--user", ...args];
}

function isResident(job: ServiceName): boolean {
  return job === "watch" || job === "web";
}

function startingUnit(job: ServiceName): string {
  return `pablo-${job}.${isResident(job) ? "service" : "timer"}`;
}

/** Not below XDG_CONFIG_HOME: the manager starts before a shell's profile can set it. */
function unit(host: Host, name: string): MarkedPath {
  return { path: inHome(host, ".config/systemd/user", name), marker: name };
}

function render(host: Host, job: ScheduledService, environment: Record<string, string>): MarkedFile[] {
  const { schedule, description } = job;
  const file = (name: string, template: string, values: object): MarkedFile => ({
    ...unit(host, name),
    content: Handlebars.compile(template, { strict: true, noEscape: true })({ name, description, ...values }),
  });
  const service = file(`pablo-${job.name}.service`, serviceTemplate, {
    command: `${program(installedExecutable(host))} ${job.command.join(" ")}`,
    environment: Object.entries(environment).map(([name, value]) => quote(`${name}=${value}`)),
    keepAlive: schedule.kind === "always",
    limitMinutes: job.limitMinutes,
  });
  if (schedule.kind === "always") return [service];
  const calendar = schedule.kind === "daily"
    ? `${String(schedule.hour).padStart(2, "0")}:00`
    // A step of 60 minutes is out of range.
    : schedule.minutes === 60
    ? "*:0"
    : `*:0/${schedule.minutes}`;
  return [service, file(startingUnit(job.name), timerTemplate, { calendar })];
}

/** systemd takes quotes and backslashes in an argument, but not in the program's own path. */
function program(path: string): string {
  return /["'\\$\p{Cc}]/u.test(path) ? `/usr/bin/env ${quote(path.split("$").join("$$"))}` : quote(path);
}

function quote(text: string): string {
  const escaped = text.replace(/[\\"]/g, "\\$&").replaceAll("%", "%%")
    .replace(/\p{Cc}/gu, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return `"${escaped}"`;
}
