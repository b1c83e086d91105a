import { parse } from "node:path";
import type { Config } from "../config/config.ts";
import { listFolder } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { plural } from "../platform/wording.ts";
import { listTasks } from "../tasks/task_store.ts";

/** The tasks of a project that was renamed, or whose file was deleted, are neither listed nor polled. */
export function warnOfOrphans(host: Host, { projects, broken }: Config): void {
  const names = [...projects.map(({ name }) => name), ...broken.map(({ name, file }) => name ?? parse(file).name)];
  for (const { name } of listFolder(host.paths.state).filter((folder) => !names.includes(folder.name))) {
    const count = listTasks(host, name).length;
    if (count === 0) continue;
    host.warn(
      `Left out ${plural(count, "task")} of "${name}": no file in ${host.paths.projects} has that name any more`,
    );
  }
}
