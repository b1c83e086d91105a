import type { FC } from "hono/jsx";
import type { Visit } from "../visit.ts";

interface Findable {
  project: string;
  state: string;
  /** All that a search looks at, besides the two above. */
  text: string;
}

/** Every word of the search must occur, whatever its case and accents. */
export function passesFilter({ q = "", project, state }: Visit["query"], task: Findable): boolean {
  if ((project && project !== task.project) || (state && state !== task.state)) return false;
  const fold = (text: string): string => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const text = fold(`${task.project} ${task.state} ${task.text}`);
  return fold(q).split(/\s+/).every((word) => text.includes(word));
}

type TaskFilterProps = { query: Visit["query"]; projects: readonly string[]; states: readonly string[] };

export const TaskFilter: FC<TaskFilterProps> = ({ query, projects, states }) => (
  <form id="filter" class="filter field" role="search">
    <input
      id="search"
      type="search"
      name="q"
      value={query.q}
      placeholder="Search tasks (press /)"
      aria-label="Search tasks"
      aria-keyshortcuts="/"
      autocomplete="off"
    />
    <Narrowing name="project" all={projects} chosen={query.project} />
    <Narrowing name="state" all={states} chosen={query.state} />
    {query.type && <input type="hidden" name="type" value={query.type} />}
  </form>
);

const Narrowing: FC<{ name: string; all: readonly string[]; chosen: string | undefined }> = ({ name, all, chosen }) => (
  <select id={`filter-${name}`} name={name} aria-label={`Filter by ${name}`}>
    <option value="">All {name}s</option>
    {[...new Set(chosen ? [...all, chosen] : all)].map((one) => (
      <option value={one} selected={one === chosen}>{one}</option>
    ))}
  </select>
);
