// What `config validate`, `config explain` and `config render` do with `--config`.
import { type Deployment, renderDeployment } from "../engine/deployment/load_deployment.ts";
import { parseTraceContext } from "../engine/trace_context.ts";
import { UsageError } from "../platform/errors.ts";
import type { Call } from "./command.ts";
import { deploymentOf } from "./run_plan.ts";

export async function validate(call: Call): Promise<number> {
  const { fingerprint, options: { output, trace } } = await load(call);
  parseTraceContext(trace.parent, trace.state);
  if (typeof output.schema === "string") {
    (await import("../engine/output_schema.ts")).compileOutputSchema(output.schema, "options.output.schema");
  }
  if (call.wantsJson) call.terminal.printJson({ ok: true, fingerprint });
  else call.terminal.print(fingerprint);
  return 0;
}

export async function explain(call: Call): Promise<void> {
  const { fingerprint, root, values } = await load(call);
  call.terminal.printJson({ fingerprint, config_root: root, values });
}

export async function render(call: Call): Promise<void> {
  const deployment = await load(call);
  if (call.wantsJson) call.terminal.printJson(deployment.settings);
  else call.terminal.print(renderDeployment(deployment).trimEnd());
}

function load(call: Call): Promise<Deployment> {
  if (call.text("project") !== undefined) throw new UsageError("Cannot use a project together with --config");
  return deploymentOf(call);
}
