import { stringify } from "yaml";
import { effectiveFile, explainConfig } from "../../config/explain_config.ts";
import type { Call } from "../command.ts";

export function run({ host, terminal, text, wantsJson }: Call): void {
  const settings = effectiveFile(explainConfig(host, text("project")));
  if (wantsJson) terminal.printJson(settings);
  else terminal.write(stringify(settings, { lineWidth: 0, aliasDuplicateObjects: false }));
}
