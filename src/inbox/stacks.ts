import type { Task } from "../tasks/task.ts";

/** A task's place in a stack. */
export interface StackPlace {
  /** The branch of the task that it is stacked on, in the same project. */
  parent: string;
  /** The parent is not merged yet, so this task cannot reach the primary branch. */
  waits_on_parent: boolean;
}

interface Stackable {
  entry: { project: string; branch: string; stack: StackPlace | null };
}

/** `namesakes` are the tasks, of any project, whose branch is this task's base. */
export function stackPlaceOf(task: Task, namesakes: readonly Task[] = []): StackPlace | null {
  const parent = namesakes.find(({ project, branch }) => project === task.project && branch !== task.branch);
  return parent ? { parent: parent.branch, waits_on_parent: !parent.merged && !task.merged } : null;
}

export function describeStack({ parent, waits_on_parent: waits }: StackPlace): string {
  return waits ? `waits on its parent ${parent}` : `stacked on ${parent}`;
}

/** Puts each child right after its parent, and otherwise keeps the order. A row whose parent is not given has depth 0. */
export function inStackOrder<Row extends Stackable>(rows: readonly Row[]): { row: Row; depth: number }[] {
  const idOf = ({ entry }: Row): string => `${entry.project} ${entry.branch}`;
  const parentIdOf = ({ entry }: Row): string => `${entry.project} ${entry.stack?.parent ?? ""}`;
  const ids = new Set(rows.map(idOf));
  const children = Map.groupBy(rows, parentIdOf);
  const depths = new Map<Row, number>();
  const place = (row: Row, depth: number): void => {
    if (depths.has(row)) return;
    depths.set(row, depth);
    for (const child of children.get(idOf(row)) ?? []) place(child, depth + 1);
  };
  // The second pass places tasks whose bases were changed to form a circle.
  for (const row of [...rows.filter((row) => !ids.has(parentIdOf(row))), ...rows]) place(row, 0);
  return [...depths].map(([row, depth]) => ({ row, depth }));
}
