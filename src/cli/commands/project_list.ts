import { loadConfig, warnOfBrokenProjects } from "../../config/load_config.ts";
import { collapseHome } from "../../platform/paths.ts";
import type { Call } from "../command.ts";
import { type Column, renderTable } from "../table.ts";

const COLUMNS: Column[] = [
  { title: "Name" },
  { title: "Type", dropOrder: 2 },
  { title: "Tracker" },
  { title: "Key" },
  { title: "Branch", dropOrder: 1 },
  { title: "Repository", minWidth: 24 },
];

export async function run({ host, terminal, wantsJson }: Call): Promise<void> {
  const config = await loadConfig(host);
  warnOfBrokenProjects(host, config);
  const projects = config.projects.map(({ name, type, issue_tracker, repo, worktrees_root }) => ({
    name,
    type,
    provider: issue_tracker.provider,
    project_key: issue_tracker.project_key,
    repo_path: repo.path,
    primary_branch: repo.primary_branch,
    worktrees_root,
  }));
  if (wantsJson) return terminal.printJson({ projects });
  if (projects.length === 0) {
    const isFresh = config.broken.length === 0;
    return terminal.print(
      isFresh ? "No projects yet. Add one with: pablo project:new" : "No project loads. See: pablo config validate",
    );
  }
  const rows = projects.map(({ name, type, provider, project_key, primary_branch, repo_path }) => ({
    cells: [name, type, provider, project_key, primary_branch, collapseHome(repo_path, host.env)],
  }));
  terminal.print(renderTable(terminal, COLUMNS, rows));
}
