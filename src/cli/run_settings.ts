import { loadAgentSet } from "../compiler/load_agent_set.ts";
import { isAnalyst } from "../domain/agent_name.ts";
import type { AgentSet } from "../domain/agent_set.ts";
import { resolveEndpoint } from "../engine/model/endpoint.ts";
import { PROVIDER_NAMES, REASONING_EFFORTS } from "../engine/model/providers.ts";
import { readOptionFile } from "../engine/read_option_file.ts";
import { existingWorkspace, type Limits, runRules, type SessionSettings } from "../engine/session.ts";
import { SetupError } from "../engine/setup_error.ts";
import { GENERAL_ROLE } from "../engine/system_prompt.ts";
import { parseTraceContext } from "../engine/trace_context.ts";
import { openTrace } from "../engine/trace_file.ts";
import { SECOND_MS } from "../platform/clock.ts";
import { EXIT_USAGE, messageOf, PabloError, UsageError } from "../platform/errors.ts";
import type { Rule } from "../policy/rule.ts";
import { builtinConfiguration } from "./builtin_configuration.ts";
import type { Call } from "./command.ts";
import { tracePath } from "./trace_path.ts";

const SECONDS = { min: 1, max: 86_400 };

/**
 * Reads the options that `run`, `tui` and `acp` share. Whatever is wrong exits with 2, and leaves no trace file.
 * `defaultModel` stands in for `--model`.
 */
export async function runSettings(call: Call, defaultModel?: string | null): Promise<SessionSettings> {
  try {
    return await readSettings(call, call.text("model") ?? defaultModel ?? await configuredModel(call));
  } catch (error) {
    if (!(error instanceof PabloError) || error.exitCode === EXIT_USAGE) throw error;
    throw new SetupError("invalid_configuration", messageOf(error), error.hint);
  }
}

/** The configured model belongs with the configured server, so it is not used for one that the options name. */
async function configuredModel({ host, flag }: Call): Promise<string | undefined> {
  if (host.env.PABLO_MODEL || flag("provider") || flag("base-url")) return undefined;
  return (await builtinConfiguration(host))?.model;
}

async function readSettings(call: Call, model: string | undefined): Promise<SessionSettings> {
  const { host } = call;
  const allowWrite = call.flag("allow-write");
  const filesystem = !call.flag("no-filesystem");
  if (allowWrite && !filesystem) throw new UsageError("Cannot use --allow-write together with --no-filesystem");
  const limits = readLimits(call);
  const trace = tracePath(call);
  const traceParent = parseTraceContext(call.text("traceparent"), call.text("tracestate"));
  existingWorkspace(host, call.text("workspace") ?? ".");
  const agentSet = await loadAgentSet(host);
  const rules = runRules(await readProfile(call, agentSet), { allowWrite, isUsersPolicy: call.flag("policy") });
  const role = [GENERAL_ROLE, ...await readSkills(call, agentSet)].join("\n\n");
  const schema = call.text("output-schema");
  const outputSchema = schema === undefined
    ? undefined
    : (await import("../engine/output_schema.ts")).loadOutputSchema(host, schema);
  const endpoint = resolveEndpoint(host, {
    provider: call.choice("provider", PROVIDER_NAMES),
    baseUrl: call.text("base-url"),
    envFile: call.text("env-file"),
    model,
    reasoningEffort: call.choice("reasoning-effort", REASONING_EFFORTS),
    reasoningBudget: call.integer("reasoning-budget-tokens", { min: 1 }),
  });
  const traceOptions = { captureContent: call.flag("capture-content"), redact: endpoint.keys.redact };
  return {
    endpoint,
    role,
    rules,
    push: allowWrite ? undefined : null,
    shell: !call.flag("no-shell"),
    readOnlyShell: allowWrite && !call.flag("policy"),
    filesystem,
    limits,
    outputSchema,
    traceParent,
    trace: trace === undefined ? undefined : openTrace(host, trace, traceOptions),
  };
}

function readLimits(call: Call): Limits {
  const timeout = call.integer("timeout", SECONDS) ?? 3600;
  const toolTimeout = call.integer("tool-timeout", SECONDS);
  if (toolTimeout !== undefined && toolTimeout > timeout) {
    throw new UsageError(`Cannot use --tool-timeout ${toolTimeout}: the task's own --timeout is ${timeout}`);
  }
  return {
    timeoutMs: timeout * SECOND_MS,
    toolTimeoutMs: (toolTimeout ?? 120) * SECOND_MS,
    modelCalls: call.integer("max-model-calls"),
    toolCalls: call.integer("max-tool-calls"),
  };
}

async function readProfile(call: Call, { agents }: AgentSet): Promise<Rule[]> {
  const path = call.text("policy");
  if (path === undefined) return agents.find(({ name }) => isAnalyst(name))?.rules ?? [];
  const { parseProfile } = await import("../compiler/parse_profile.ts");
  return parseProfile(path, readOptionFile(call.host, "the policy", path));
}

async function readSkills(call: Call, { skills }: AgentSet): Promise<string[]> {
  if (!call.flag("skill")) return [];
  const { findSkill, listSkills, skillInstructions } = await import("../engine/skills.ts");
  const catalogue = listSkills(call.host, skills);
  return [...new Set(call.list("skill").map((name) => findSkill(catalogue, name)))].map(skillInstructions);
}
