import type { TargetResult } from "../compiler/repository/compile_sources.ts";
import { SOURCE_KINDS } from "../domain/repository_set.ts";
import { printable } from "../platform/printable.ts";
import { abridged, plural } from "../platform/wording.ts";
import { TARGET_NAMES } from "../runtimes/registry.ts";
import { renderTable } from "./table.ts";
import type { Terminal } from "./terminal.ts";

const NAMES_PER_NOTE = 5;

/** A row for each source and a column for each target. Below, each note once, with the sources that it is about. */
export function renderCompilation(terminal: Terminal, results: readonly TargetResult[]): string {
  const targets = TARGET_NAMES.filter((name) => results.some(({ target }) => target === name));
  const ordered = results.toSorted((a, b) =>
    SOURCE_KINDS.indexOf(a.kind) - SOURCE_KINDS.indexOf(b.kind) || (a.name < b.name ? -1 : 1)
  );
  const sources = [...Map.groupBy(ordered, titleOf)];
  const rows = sources.filter(([, own]) => own.some(hasVerdict)).map(([title, own]) => ({
    cells: [title, ...targets.map((name) => cellOf(own.find(({ target }) => target === name)))],
  }));
  const plain = sources.filter(([, own]) => !own.some(hasVerdict)).map(([title]) => title);
  // Never cut to the terminal's width: "enforced" is the start of "enforced once trusted".
  const table = renderTable({ ...terminal, columns: null }, ["source", ...targets].map((title) => ({ title })), rows);

  const notes = targets.map((name) => {
    const all = ordered.filter(({ target }) => target === name)
      .flatMap((result) => result.notes.map((note) => ({ note, title: titleOf(result) })));
    const lines = [...Map.groupBy(all, ({ note }) => note)].map(([note, about]) =>
      printable(`  ${abridged(about.map(({ title }) => title), NAMES_PER_NOTE)}: ${note}`)
    );
    return lines.length > 0 ? [terminal.paint("bold", name), ...lines].join("\n") : "";
  });
  const unlimited = `${plural(plain.length, "source")} without permissions, so with no limits: ${abridged(plain, 10)}`;
  return [rows.length > 0 ? table : "", plain.length > 0 ? unlimited : "", ...notes].filter(Boolean).join("\n\n");
}

function titleOf({ kind, name }: TargetResult): string {
  return { agent: name, command: `/${name}`, skill: `skill ${name}` }[kind];
}

function hasVerdict({ limited, enforcement }: TargetResult): boolean {
  return limited || enforcement !== "enforced";
}

function cellOf(result: TargetResult | undefined): string {
  if (!result) return "left out";
  return hasVerdict(result) ? result.enforcement : "no limits";
}
