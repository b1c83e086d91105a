import type { DoctorCheck } from "../doctor/check.ts";
import type { ChangeKind, InstallChange } from "../install/changes.ts";
import { collapseHome } from "../platform/paths.ts";
import { printable } from "../platform/printable.ts";
import type { Call } from "./command.ts";
import type { Terminal } from "./terminal.ts";

const CHANGE_MARKS: Record<ChangeKind, string> = {
  created: "+",
  updated: "~",
  unchanged: "=",
  removed: "-",
  foreign: "!",
};

const STATUS_MARKS: Record<DoctorCheck["status"], string> = { ok: "✅", warn: "⚠️ ", fail: "❌" };

export function printChanges({ host, terminal }: Call, changes: readonly InstallChange[]): void {
  for (const { path, kind } of changes) {
    const remark = kind === "foreign" ? " is not PABLO's, and was left alone" : "";
    terminal.print(`${CHANGE_MARKS[kind]} ${collapseHome(path, host.env)}${remark}`);
  }
}

export function printChecks(terminal: Terminal, checks: readonly DoctorCheck[]): void {
  for (const { status, name, message, hint } of checks) {
    terminal.print(printable(`${STATUS_MARKS[status]} ${name}: ${message}`));
    if (hint) terminal.print(`   ${terminal.paint("cyan", printable(hint))}`);
  }
}
