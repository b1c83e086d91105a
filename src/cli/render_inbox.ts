import { INBOX_COLUMNS, type InboxRow, splitInbox } from "../inbox/inbox.ts";
import { describeStack, inStackOrder } from "../inbox/stacks.ts";
import { type Column, renderTable, type Row } from "./table.ts";
import type { Terminal } from "./terminal.ts";

/** What gives way first on a narrow terminal. A task's branch and state never do. */
const FIT: Partial<Record<typeof INBOX_COLUMNS[number], Partial<Column>>> = {
  Project: { minWidth: 8, dropOrder: 3 },
  Agents: { alignRight: true, dropOrder: 7 },
  Activity: { dropOrder: 4 },
  Issue: { minWidth: 20, dropOrder: 2 },
  Tracker: { minWidth: 8, dropOrder: 6 },
  PR: { dropOrder: 1 },
  Since: { dropOrder: 5 },
};

export function renderInbox(terminal: Pick<Terminal, "columns" | "paint">, rows: readonly InboxRow[]): string {
  const { waiting, others } = splitInbox(rows);
  const columns = INBOX_COLUMNS.map((title) => ({ title, ...FIT[title] }));
  const table = (part: readonly InboxRow[]): string => renderTable(terminal, columns, inStackOrder(part).map(tableRow));
  if (waiting.length === 0) return table(others);
  const sections = [`${terminal.paint("yellow", "💭 Needs you")}\n${table(waiting)}`];
  if (others.length > 0) sections.push(`${terminal.paint("cyan", "Other tasks")}\n${table(others)}`);
  return sections.join("\n\n");
}

function tableRow({ row: { entry, cells }, depth }: { row: InboxRow; depth: number }): Row {
  const { attention, close_blocked: blocked, stack } = entry;
  const need = attention ? `${attention.reason}: ${attention.command}` : blocked && `merged, but ${blocked}`;
  // The table folds runs of spaces, so the depth is drawn with lines.
  const drawn = { ...cells, Task: depth > 0 ? `└${"──".repeat(depth - 1)}─ ${cells.Task}` : cells.Task };
  return {
    cells: INBOX_COLUMNS.map((title) => drawn[title]),
    note: [stack && describeStack(stack), need].filter(Boolean).join("; "),
  };
}
