import { dirname, join } from "node:path";
import { isInside, unlessAbsent } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { COMPILED_FOLDER } from "../../runtimes/shared/guard_contract.ts";
import { readSources } from "./read_sources.ts";
import { SOURCES_FOLDER } from "./top.ts";

/** An editor's save, or a switch of branches, is many events. */
const SETTLE_MS = 100;

/** Calls `compile` now, and again after each change of a source, until the process ends. */
export async function watchSources(host: Host, top: string, compile: () => Promise<void>): Promise<never> {
  for (;;) {
    // Set up before compiling, so that no change is missed, and anew each time, since folders come and go.
    const folders = readSources(top).folders.add(join(top, SOURCES_FOLDER));
    // Unless a link leads there, the top is watched only to see `.pablo` come back.
    const mayBeSource = (path: string): boolean =>
      folders.has(path) || (folders.has(dirname(path)) && !isInside(path, join(top, COMPILED_FOLDER)));
    const watchers = [...new Set([top, ...folders])]
      .flatMap((folder) => unlessAbsent(() => Deno.watchFs(folder, { recursive: false })) ?? []);
    const changed = Promise.race(watchers.map((watcher) => nextChange(watcher, mayBeSource)));
    await compile();
    await changed;
    await host.sleep(SETTLE_MS);
    for (const watcher of watchers) watcher.close();
  }
}

async function nextChange(watcher: Deno.FsWatcher, mayBeSource: (path: string) => boolean): Promise<void> {
  const events = watcher[Symbol.asyncIterator]();
  for (let event = await events.next(); !event.done; event = await events.next()) {
    const { kind, paths } = event.value;
    if (kind !== "access" && paths.some(mayBeSource)) return;
  }
}
