// What a startup script has left running, such as a dev server.
import { SECOND_MS } from "../platform/clock.ts";
import { messageOf, PabloError } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import type { Environment } from "../platform/paths.ts";
import { endGroup } from "../platform/process_group.ts";
import { complaintOf, runProgram } from "../platform/program.ts";
import { sha256 } from "../platform/sha256.ts";
import { portsInUse } from "./ports.ts";
import type { Task } from "./task.ts";

interface ListedProcess {
  group: number;
  startedMs: number;
  hasTerminal: boolean;
  /** Its command line, followed by its environment. */
  text: string;
}

const MARK = "PABLO_STARTUP";
/** `ps` gives ages in whole seconds. */
const SLACK_MS = 2 * SECOND_MS;
/** The user's other work may have moved into one of these since the script started it. */
const MULTIPLEXER = /^(\S*\/)?(tmux|screen|zellij)\b/i;

/** A variable that the script's descendants inherit, by which they are known later. */
export function leftoverMark(task: Task): Environment {
  return { [MARK]: sha256(`${task.worktree_path} ${task.created_at}`).slice(0, 16) };
}

/** Ends the script's process group and then, if a port of the task is still in use, the daemons that left that group. */
export async function endLeftovers(host: Host, task: Task): Promise<void> {
  const { startup_group: script } = task;
  if (!script) return;
  const processes = await listProcesses(host).catch((error) => {
    host.warn(`What the startup script of "${task.branch}" started may still be running. ${messageOf(error)}`);
    return [];
  });
  const isMarked = ({ text }: ListedProcess): boolean => text.includes(`${MARK}=${leftoverMark(task)[MARK]}`);
  // The group's number may have been given out again. Some servers overwrite their environment, so age counts too.
  const dateFromScript = ({ startedMs }: ListedProcess): boolean =>
    startedMs >= script.started_ms - SLACK_MS && startedMs <= script.ended_ms + SLACK_MS;
  if (processes.some((one) => one.group === script.id && (isMarked(one) || dateFromScript(one)))) {
    await endGroup(host, script.id);
  }
  if (portsInUse(task).length === 0) return;
  const daemons = processes.filter((one) => isMarked(one) && !one.hasTerminal && !MULTIPLEXER.test(one.text));
  const groups = new Set(daemons.map(({ group }) => group));
  groups.delete(script.id);
  // PABLO itself may descend from the script.
  if (host.env[MARK] !== leftoverMark(task)[MARK]) await Promise.all([...groups].map((id) => endGroup(host, id)));
}

async function listProcesses(host: Host): Promise<ListedProcess[]> {
  const columns = ["pgid", "etime", "tty", "command"].flatMap((name) => ["-o", `${name}=`]);
  const listing = await runProgram(host, ["ps", "axeww", ...columns], { cwd: "/" });
  if (listing.code !== 0) throw new PabloError(`ps failed: ${complaintOf({ ...listing, stdout: "" })}`);
  const now = host.now().getTime();
  return [...listing.stdout.matchAll(/^ *(\d+) +([\d:-]+) +(\S+) +(.*)$/gm)]
    .map(([, group, age = "", terminal = "", text = ""]) => {
      const [seconds = 0, minutes = 0, hours = 0, days = 0] = age.split(/[:-]/).map(Number).reverse();
      const startedMs = now - (((days * 24 + hours) * 60 + minutes) * 60 + seconds) * SECOND_MS;
      return { group: Number(group), startedMs, hasTerminal: !terminal.startsWith("?"), text };
    }).filter(({ group }) => group > 1);
}
