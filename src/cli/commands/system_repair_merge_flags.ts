import { unmergedCloses } from "../../analytics/repair_merge_flags.ts";
import { loadConfig, warnOfBrokenProjects } from "../../config/load_config.ts";
import { reachForge } from "../../forges/forge.ts";
import { wordsOf } from "../../forges/words.ts";
import { projectsMatching } from "../../inbox/inbox.ts";
import { EXIT_FAILURE, messageOf, RateLimitError } from "../../platform/errors.ts";
import { printable } from "../../platform/printable.ts";
import { plural } from "../../platform/wording.ts";
import { projectContext } from "../../tasks/project_context.ts";
import type { Call } from "../command.ts";

export async function run({ host, terminal, text, flag }: Call): Promise<number | void> {
  const config = await loadConfig(host);
  warnOfBrokenProjects(host, config);
  let [repaired, unchecked] = [0, 0];
  for (const project of projectsMatching(config, { project: text("project") })) {
    const context = projectContext(host, config, project);
    for (const { branch, number, markMerged } of unmergedCloses(host, project.name)) {
      const name = printable(`${project.name}/${branch}: ${wordsOf(project).numbered(number)}`);
      try {
        const { forge, at } = await reachForge(context);
        if ((await forge.fetchPullRequest(at, number)).state !== "merged") continue;
        if (!flag("dry-run")) markMerged();
        terminal.print(`${name} was merged`);
        repaired++;
      } catch (error) {
        if (error instanceof RateLimitError) throw error;
        host.warn(`${name} was not checked. ${messageOf(error)}`);
        unchecked++;
      }
    }
  }
  terminal.print(`${flag("dry-run") ? "Would repair" : "Repaired"} ${plural(repaired, "event")}`);
  if (unchecked > 0) return EXIT_FAILURE;
}
