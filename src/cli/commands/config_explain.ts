import { explainConfig } from "../../config/explain_config.ts";
import { collapseHome } from "../../platform/paths.ts";
import type { Call } from "../command.ts";
import { namesDeployment } from "../names_deployment.ts";
import { RUN_OPTIONS } from "../specs/builtin.ts";
import { renderTable } from "../table.ts";

/** A longer value gets a line of its own, so that it neither is cut nor pushes every source out of sight. */
const VALUE_WIDTH = 36;

export async function run(call: Call): Promise<void> {
  if (namesDeployment(call, RUN_OPTIONS)) return await (await import("../inspect_deployment.ts")).explain(call);
  const { host, terminal, text, wantsJson } = call;
  const explanation = explainConfig(host, text("project"));
  if (wantsJson) return terminal.printJson(explanation);
  const rows = explanation.values.map(({ key, value, source }) => {
    const shown = value === null || value === ""
      ? "(none)"
      : collapseHome(typeof value === "string" ? value : JSON.stringify(value), host.env);
    const isLong = shown.length > VALUE_WIDTH;
    return { cells: [key, isLong ? "" : shown, collapseHome(source, host.env)], note: isLong ? shown : undefined };
  });
  terminal.print(renderTable(terminal, [{ title: "Key" }, { title: "Value" }, { title: "From" }], rows));
  terminal.print(`\nFingerprint: ${explanation.fingerprint}`);
}
