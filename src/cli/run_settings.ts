import { readRunFiles } from "../compiler/read_run_files.ts";
import { type Credentials, endpointChoice, readCredentials } from "../engine/credentials.ts";
import { mcpRules } from "../engine/mcp/rules.ts";
import { resolveEndpoint } from "../engine/model/endpoint.ts";
import type { ApiKeys } from "../engine/model/keys.ts";
import { type RunPlan, workspaceOf } from "../engine/run_options.ts";
import { existingWorkspace, type Limits, runRules, type SessionSettings } from "../engine/session.ts";
import { SetupError } from "../engine/setup_error.ts";
import { GENERAL_ROLE } from "../engine/system_prompt.ts";
import type { Tool } from "../engine/tools/tool.ts";
import { parseTraceContext, randomId } from "../engine/trace_context.ts";
import { createTraceFile, openTrace } from "../engine/trace_file.ts";
import { SECOND_MS } from "../platform/clock.ts";
import { EXIT_FAILURE, messageOf, PabloError, UsageError } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import { builtinConfiguration } from "./builtin_configuration.ts";
import type { Call } from "./command.ts";
import { tracePath } from "./trace_path.ts";

const SESSION_ID = "{session_id}";

/**
 * Makes ready what `run`, `tui` and `acp` share. Whatever is wrong exits with 2, and leaves no trace file. Disposing of
 * the result ends its MCP servers. `defaultModel` stands in for `--model`.
 */
export async function runSettings(
  call: Call,
  plan: RunPlan,
  defaultModel?: string | null,
): Promise<SessionSettings & AsyncDisposable> {
  try {
    return await readSettings(call, plan, plan.options.model.id ?? defaultModel ?? await configuredModel(call));
  } catch (error) {
    if (!(error instanceof PabloError) || error.exitCode !== EXIT_FAILURE) throw error;
    throw new SetupError("invalid_configuration", messageOf(error), error.hint);
  }
}

/** The configured model belongs with the configured server, so it is not used for one that the options name. */
async function configuredModel({ host, flag }: Call): Promise<string | undefined> {
  if (host.env.PABLO_MODEL || flag("provider") || flag("base-url") || flag("config")) return undefined;
  return (await builtinConfiguration(host))?.model;
}

async function readSettings(call: Call, plan: RunPlan, model?: string): Promise<SessionSettings & AsyncDisposable> {
  const { host } = call;
  const { filesystem, shell, run, trace, mcp } = plan.options;
  if (call.flag("allow-write") && call.flag("no-filesystem")) {
    throw new UsageError("Cannot use --allow-write together with --no-filesystem");
  }
  const allowWrite = filesystem.write && filesystem.enabled;
  const isUsersPolicy = run.policy !== undefined;
  const limits = readLimits(call, plan);
  if (!plan.isDeployed) tracePath(call);
  const traceParent = parseTraceContext(trace.parent, trace.state);
  existingWorkspace(host, workspaceOf(plan));
  const { profile, skills, outputSchema } = await readRunFiles(host, plan);
  const credentials = readCredentials(host, plan);
  const endpoint = resolveEndpoint(host, { ...endpointChoice(plan, credentials), model });
  checkTracePath(host, plan);
  await using stack = new AsyncDisposableStack();
  const settings: SessionSettings = {
    endpoint,
    role: [GENERAL_ROLE, ...skills].join("\n\n"),
    rules: mcpRules(mcp.policies, runRules(profile, { allowWrite, isUsersPolicy })),
    push: allowWrite ? undefined : null,
    shell: shell.enabled,
    readOnlyShell: allowWrite && !isUsersPolicy,
    filesystem: filesystem.enabled,
    limits,
    outputSchema,
    traceParent,
    serverTools: await startTools(host, { plan, credentials, keys: endpoint.keys }, stack),
    ...traceSettings(host, plan, endpoint.keys),
  };
  const servers = stack.move();
  return { ...settings, [Symbol.asyncDispose]: () => servers.disposeAsync() };
}

function readLimits(call: Call, { options: { limits } }: RunPlan): Limits {
  const { max_run_duration_ms: timeoutMs, max_tool_duration_ms: toolTimeoutMs } = limits;
  if (call.flag("tool-timeout") && toolTimeoutMs > timeoutMs) {
    const [tool, task] = [toolTimeoutMs / SECOND_MS, timeoutMs / SECOND_MS];
    throw new UsageError(`Cannot use --tool-timeout ${tool}: the task's own --timeout is ${task}`);
  }
  const bound = (limit: number | "unlimited"): number | undefined => limit === "unlimited" ? undefined : limit;
  return {
    timeoutMs,
    toolTimeoutMs,
    modelCalls: bound(limits.max_model_calls),
    toolCalls: bound(limits.max_tool_calls),
    contextTokens: limits.max_context_tokens,
  };
}

async function startTools(
  host: Host,
  setting: { plan: RunPlan; credentials: Credentials; keys: ApiKeys },
  stack: AsyncDisposableStack,
): Promise<Tool[]> {
  if (Object.keys(setting.plan.options.mcp.servers).length === 0) return [];
  const { startServers } = await import("../engine/mcp/start_servers.ts");
  const { servers } = stack.use(await startServers(host, setting));
  for (const { error, required } of servers) {
    if (error && required) throw error;
    if (error) host.warn(error.message);
  }
  return servers.flatMap(({ tools }) => tools);
}

/** Tries the path, so that no server starts for a run that cannot. The trace itself is made once they have started. */
function checkTracePath(host: Host, { options: { trace, mcp }, locate }: RunPlan): void {
  if (!trace.path || Object.keys(mcp.servers).length === 0) return;
  const [start = "", ...afterId] = locate(trace.path).split(SESSION_ID);
  Deno.removeSync(createTraceFile(host, afterId.length === 0 ? start : start + randomId(16)));
}

function traceSettings(host: Host, plan: RunPlan, { redact }: ApiKeys): Pick<SessionSettings, "trace" | "traceFor"> {
  const { path: location, capture_content: captureContent } = plan.options.trace;
  if (!location) return {};
  const path = plan.locate(location);
  const options = { captureContent, redact };
  if (!plan.isDeployed || !path.includes(SESSION_ID)) return { trace: openTrace(host, path, options) };
  return { traceFor: (id) => openTrace(host, path.replaceAll(SESSION_ID, id), options) };
}
