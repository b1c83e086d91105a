import type { Deployment } from "../engine/deployment/load_deployment.ts";
import { nest } from "../engine/dotted_keys.ts";
import { type FlagSetting, RunOptions, type RunPlan } from "../engine/run_options.ts";
import { SECOND_MS } from "../platform/clock.ts";
import { UsageError } from "../platform/errors.ts";
import { absolutePath } from "../platform/host.ts";
import type { Call } from "./command.ts";
import { namesDeployment } from "./names_deployment.ts";

type FlagReader = (call: Call, flag: string) => unknown;

const text: FlagReader = (call, flag) => call.text(flag);
const count: FlagReader = (call, flag) => call.integer(flag);
const seconds: FlagReader = (call, flag) => (call.integer(flag, { min: 1, max: 86_400 }) ?? 0) * SECOND_MS;
const path: FlagReader = ({ host, flag: has, required }, flag) => ({
  base: "config",
  path: has("config") ? absolutePath(host, required(flag)) : required(flag),
});

/** The option that each flag sets. */
const FLAGS: Record<string, [key: string, read: FlagReader]> = {
  "workspace": ["run.workspace", path],
  "policy": ["run.policy", path],
  "model": ["model.id", text],
  "provider": ["model.provider", text],
  "base-url": ["model.endpoint", text],
  "env-file": ["model.env_file", path],
  "reasoning-effort": ["model.reasoning_effort", text],
  "reasoning-budget-tokens": ["model.reasoning_budget_tokens", (call, flag) => call.integer(flag, { min: 1 })],
  "allow-write": ["filesystem.write", () => true],
  "no-filesystem": ["filesystem.enabled", () => false],
  "no-shell": ["shell.enabled", () => false],
  "skill": ["skills.activate", (call, flag) => call.list(flag)],
  "timeout": ["limits.max_run_duration_ms", seconds],
  "tool-timeout": ["limits.max_tool_duration_ms", seconds],
  "max-model-calls": ["limits.max_model_calls", count],
  "max-tool-calls": ["limits.max_tool_calls", count],
  "output-schema": ["output.schema", path],
  "trace": ["trace.path", path],
  "capture-content": ["trace.capture_content", () => true],
  "traceparent": ["trace.parent", text],
  "tracestate": ["trace.state", text],
};

const JSON_FLAG: FlagSetting = { flag: "json", key: "interfaces.cli_output", value: "json" };

/** The options of a command that runs tasks, or would. */
export async function runPlan(call: Call, { takesTasks }: { takesTasks: boolean }): Promise<RunPlan> {
  const flags = [...flagSettings(call), ...takesTasks && call.wantsJson ? [JSON_FLAG] : []];
  if (!namesDeployment(call)) {
    return { options: RunOptions.parse(nest(flags)), credentials: {}, isDeployed: false, locate: ({ path }) => path };
  }
  const deployment = await deploymentOf(call, flags);
  const { checkUnlocked } = await import("../engine/deployment/load_deployment.ts");
  if (takesTasks) checkUnlocked(deployment.settings, "input", "a task");
  return deployment;
}

export async function deploymentOf(call: Call, flags = flagSettings(call)): Promise<Deployment> {
  const { loadDeployment } = await import("../engine/deployment/load_deployment.ts");
  return loadDeployment(call.host, {
    file: call.required("config"),
    root: call.text("config-root"),
    profile: call.text("profile"),
    bindings: readBindings(call),
    flags,
    overridable: ["input", JSON_FLAG.key, ...Object.values(FLAGS).map(([key]) => key)],
  });
}

function flagSettings(call: Call): FlagSetting[] {
  const flags = Object.entries(FLAGS).filter(([flag]) => call.flag(flag))
    .map(([flag, [key, read]]) => ({ flag, key, value: read(call, flag) }));
  // An address alone must not receive the key of the deployment's provider.
  const isOwnServer = call.flag("base-url") && !call.flag("provider");
  return isOwnServer ? [...flags, { flag: "base-url", key: "model.provider", value: "compatible" }] : flags;
}

function readBindings({ host, list }: Call): Map<string, string> {
  // The parser splits at every comma, also at one inside a path.
  const pairs = list("bind").join(",").split(/,(?=[\w-]+=)/).filter(Boolean);
  return new Map(pairs.map((pair) => {
    const [, name, folder] = /^([\w-]+)=(.+)$/s.exec(pair) ?? [];
    if (!name || !folder) throw new UsageError(`--bind takes NAME=PATH, not "${pair}"`);
    return [name, absolutePath(host, folder)];
  }));
}
