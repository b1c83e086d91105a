import { join } from "node:path";
import { messageOf } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import { type Argv, findProgram, startDetached } from "../platform/program.ts";

export interface DesktopNotification {
  heading: string;
  body: string;
}

const APPLESCRIPT = ["on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run"];

/** notify-send reads C escapes in the body, and the desktop then reads markup in it. Neither reads the heading. */
const BODY_ESCAPES: Record<string, string> = { "\\": "\\\\", "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/** Shows it in the background. A machine without the program, such as a server, shows nothing and says nothing. */
export function notifyDesktop(host: Host, notification: DesktopNotification): void {
  const argv = notificationCommand(notification, Deno.build.os);
  if (!findProgram(host, argv[0])) return;
  try {
    startDetached(host, argv, { cwd: "/", log: join(host.paths.logs, "notifications.log") });
  } catch (error) {
    host.warn(`Cannot show a desktop notification: ${messageOf(error)}`);
  }
}

/** The text travels as arguments after `--`, so it is never an option or a part of the script. */
export function notificationCommand({ heading, body }: DesktopNotification, platform: typeof Deno.build.os): Argv {
  if (platform === "darwin") return ["osascript", ...APPLESCRIPT.flatMap((line) => ["-e", line]), "--", heading, body];
  const escaped = body.replace(/[\\&<>]/g, (character) => BODY_ESCAPES[character] ?? character);
  return ["notify-send", "--app-name=PABLO", "--", heading, escaped];
}
