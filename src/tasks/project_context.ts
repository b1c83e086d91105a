import type { Config } from "../config/config.ts";
import type { Project } from "../config/project.ts";
import type { ForgeContext } from "../forges/forge.ts";
import type { Repository } from "../forges/pull_request.ts";
import { FORGES } from "../forges/registry.ts";
import type { Host } from "../platform/host.ts";
import { TRACKERS } from "../trackers/registry.ts";
import type { Tracker, TrackerContext } from "../trackers/tracker.ts";

/** Everything needed to act on one project's tasks. */
export interface ProjectContext extends ForgeContext, TrackerContext {
  config: Config;
  project: Project;
  tracker: Tracker;
}

export function projectContext(host: Host, config: Config, project: Project): ProjectContext {
  const { repo, issue_tracker: issues } = project;
  const remote = { repoPath: repo.path, remote: repo.primary_remote, slug: issues.repo };
  const { load } = FORGES[repo.forge];
  let repository: Promise<Repository> | undefined;
  return {
    host,
    config,
    project,
    tracker: TRACKERS[issues.provider],
    projectKey: issues.project_key,
    site: issues.site,
    repoPath: repo.path,
    forge: load,
    repository: () => repository ??= load().then((forge) => forge.resolveRepository(host, remote)),
  };
}
