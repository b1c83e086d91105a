import type { Config } from "../config/config.ts";
import { listClosedTasks } from "../tasks/closed_tasks.ts";
import { taskNumbered } from "../tasks/select_task.ts";
import { listTasks } from "../tasks/task_store.ts";
import type { Call } from "./command.ts";

/** For commands that take closed tasks too: `<branch>` and `--project`, with an issue's or pull request's number resolved. */
export async function branchMeant(call: Call, config: Config): Promise<{ branch: string; project?: string }> {
  const [branch, project] = [call.required("branch"), call.text("project")];
  const tasks = [...listTasks(call.host, project), ...listClosedTasks(call.host, { project }).map(({ task }) => task)];
  if (tasks.some((task) => task.branch === branch)) return { branch, project };
  return await taskNumbered(call.host, config, branch, tasks) ?? { branch, project };
}
