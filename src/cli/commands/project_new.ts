import { loadConfig } from "../../config/load_config.ts";
import { createProject, draftProject } from "../../config/new_project.ts";
import { collapseHome } from "../../platform/paths.ts";
import { shellQuote } from "../../platform/shell_quote.ts";
import { ensureGenerated } from "../../tasks/agents/session_request.ts";
import type { Call } from "../command.ts";
import { interviewForProject, takingDefaults } from "../project_interview.ts";

export async function run(call: Call): Promise<void> {
  const { host, terminal } = call;
  // A broken global file is better met before the questions than after them.
  await loadConfig(host);
  const draft = terminal.interactive && !call.flag("yes")
    ? await (await import("../project_wizard.ts")).runProjectWizard(call)
    : draftProject(host, await interviewForProject(call, takingDefaults(call)));
  if (!draft) return terminal.print("Nothing was written.");

  const { name, file, repo } = createProject(host, draft);
  terminal.print(`Added project "${name}" in ${collapseHome(file, host.env)}`);
  terminal.print(`Its tasks start from ${repo.primary_remote}/${repo.primary_branch}.`);
  await ensureGenerated(host, await loadConfig(host));
  terminal.print(`Next: pablo task:start --project ${shellQuote(name)} <issue or description>`);
}
