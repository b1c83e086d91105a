import { loadConfig } from "../../config/load_config.ts";
import { projectFileOf } from "../../config/project_file_of.ts";
import { PabloError } from "../../platform/errors.ts";
import { collapseHome } from "../../platform/paths.ts";
import { ensureGenerated } from "../../tasks/agents/session_request.ts";
import { listTasks } from "../../tasks/task_store.ts";
import type { Call } from "../command.ts";

export async function run({ host, terminal, required }: Call): Promise<void> {
  const { name, file } = projectFileOf(await loadConfig(host), required("name"));
  const refuse = (cause: string): never => {
    throw new PabloError(`Cannot remove project "${name}": ${cause}`, {
      hint: "Close its tasks first, with: pablo task:close <branch>",
    });
  };
  // A record that cannot be read is still a task, so here it is more than a warning.
  const tasks = listTasks({ ...host, warn: refuse }, name);
  if (tasks.length > 0) refuse(`it still has tasks: ${tasks.map(({ branch }) => branch).join(", ")}`);
  Deno.removeSync(file);
  terminal.print(`Removed project "${name}": deleted ${collapseHome(file, host.env)}`);
  await ensureGenerated(host, await loadConfig(host));
}
