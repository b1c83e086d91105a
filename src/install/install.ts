import { generateAgents } from "../compiler/generate.ts";
import { type Config, sectionsInUse } from "../config/config.ts";
import { setGlobalSettings } from "../config/edit_config.ts";
import { loadConfig } from "../config/load_config.ts";
import { realPath } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { findProgram } from "../platform/program.ts";
import type { ChangeOutcome, InstallChange } from "./changes.ts";
import { type Choices, readSituation, settingsFor } from "./choices.ts";
import { installCompletion, removeCompletion } from "./completion_files.ts";
import { placeExecutable } from "./executable.ts";
import { refreshSkills } from "./harnesses/connect.ts";
import { readInstallRecord, updateInstallRecord } from "./install_record.ts";
import { placeLink, removeObsoleteLinks, wantedLinks } from "./links.ts";
import { installedExecutable, type Platform } from "./locations.ts";
import { addToPath } from "./path_block.ts";
import { backgroundJobs, isServiceWanted } from "./services/scheduler.ts";
import { serviceEnvironment } from "./services/service_environment.ts";
import { installServices, schedulerOf } from "./services/services.ts";

/** Brings the machine in line with the configuration and the choices. Each step's outcome is reported as it ends. */
export async function install(
  host: Host,
  { executable, platform, choices }: { executable: string; platform: Platform; choices: Choices },
  report: (outcome: ChangeOutcome) => void,
): Promise<void> {
  // Whatever can refuse the installation comes before the first write.
  const settings = settingsFor(readSituation(host), choices);
  const tickMinutes = (await loadConfig(host)).setting("dispatch.tick_minutes");

  const configChange: InstallChange = { path: host.paths.config, kind: setGlobalSettings(host, settings) };
  Deno.mkdirSync(host.paths.projects, { recursive: true });
  const config = await loadConfig(host);
  report({ changes: [configChange, placeExecutable(host, executable)], notes: notesOnShadows(host, config, choices) });
  report(addToPath(host, platform));
  report(config.setting("shell_completion") ? installCompletion(host) : { changes: removeCompletion(host), notes: [] });
  report({
    changes: [...await installAgents(host, config), ...await refreshSkills(host, config, platform)],
    notes: [],
  });

  const record = readInstallRecord(host);
  const { scheduler = record.scheduler, web = record.web } = choices;
  updateInstallRecord(host, { scheduler, web });
  const jobs = backgroundJobs(tickMinutes).filter(({ name }) => scheduler && isServiceWanted(name, config, { web }));
  const environment = serviceEnvironment(host, config);
  report(await installServices(host, schedulerOf(platform), { jobs, environment }));
}

async function installAgents(host: Host, config: Config): Promise<InstallChange[]> {
  const runtime = config.setting("agent_runtime");
  const generated = await generateAgents(host, { runtimes: [runtime], ...sectionsInUse(config) });
  const files = generated.files.map(({ path, status }): InstallChange => ({
    path,
    kind: status === "created" || status === "updated" || status === "removed" ? status : "unchanged",
  }));
  const links = (await wantedLinks(host, runtime, generated)).map((link) => placeLink(host, link));
  return [...files, ...links, ...await removeObsoleteLinks(host, runtime)];
}

/** What in this shell would hide the installation from the user. */
function notesOnShadows(host: Host, config: Config, { runtime, backend }: Choices): string[] {
  const notes: string[] = [];
  const first = findProgram(host, "pablo");
  if (first && realPath(first) !== realPath(installedExecutable(host))) {
    notes.push(`Another pablo is on your PATH and may run instead of this one: ${first}`);
  }
  for (const [key, chosen] of [["agent_runtime", runtime], ["agent_backend", backend]] as const) {
    if (chosen && chosen !== config.setting(key)) {
      notes.push(`PABLO_${key.toUpperCase()} overrides your choice. Unset it, then run: pablo system:install`);
    }
  }
  return notes;
}
