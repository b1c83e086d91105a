import { stringify } from "yaml";
import { effectiveFile, explainConfig } from "../../config/explain_config.ts";
import type { Call } from "../command.ts";
import { namesDeployment } from "../names_deployment.ts";
import { RUN_OPTIONS } from "../specs/builtin.ts";

export async function run(call: Call): Promise<void> {
  if (namesDeployment(call, RUN_OPTIONS)) return await (await import("../inspect_deployment.ts")).render(call);
  const { host, terminal, text, wantsJson } = call;
  const settings = effectiveFile(explainConfig(host, text("project")));
  if (wantsJson) terminal.printJson(settings);
  else terminal.write(stringify(settings, { lineWidth: 0, aliasDuplicateObjects: false }));
}
