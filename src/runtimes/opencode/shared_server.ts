// Sessions in an OpenCode server that PABLO did not start. No variable or flag reaches it: only what is installed holds.
import { join } from "node:path";
import * as z from "zod";
import { MINUTE_MS } from "../../platform/clock.ts";
import { PabloError } from "../../platform/errors.ts";
import { readJson, readText, removePath } from "../../platform/files.ts";
import { createHost, type Host } from "../../platform/host.ts";
import { homeFolder } from "../../platform/paths.ts";
import { runInGroup } from "../../platform/process_group.ts";
import { complaintOf, findProgram } from "../../platform/program.ts";
import { generatedFolder } from "../generated_folder.ts";
import type { SessionOutcome, SessionRequest } from "../runtime.ts";
import { refuseBranchFiles } from "../shared/branch_files.ts";
import { compileRules, generatedPolicyPath, runtimeAgentName } from "../shared/guard_contract.ts";
import { OPENCODE } from "./about.ts";
import { LAUNCH_ENVIRONMENT } from "./definition.ts";
import { generationOf } from "./driver.ts";
import { INSTALLATION } from "./installation.ts";

const PROJECT_FILES = { runtime: "a shared OpenCode server", paths: [".opencode", "opencode.json", "opencode.jsonc"] };
const GUARD_FAULT = /PABLO's guard (gave no verdict|cannot judge this call: "[^"]*" is missing)/;

/** Throws unless such a server would run the request's agent, under the same guard as a launch of PABLO's own. */
export async function checkInstalledAgent(host: Host, request: SessionRequest): Promise<void> {
  const agent = runtimeAgentName(request.agent.name);
  // OpenCode 1 runs its writing agent in place of one that it does not know.
  for (const file of [`agents/${agent}.md`, "plugins/pablo-guard.js"]) {
    const installed = join(INSTALLATION.configFolder(host), file);
    const text = readText(installed);
    if (text === null || text !== readText(join(request.generatedDir, file))) {
      throw new PabloError(`"${installed}" is ${text === null ? "missing" : "out of date"}; run pablo system:install`);
    }
  }
  const home = homeFolder(host.env);
  const guard = join(home, ".local/bin/pablo");
  if (!findProgram(host, guard)) throw new PabloError(`The guard "${guard}" is missing; run pablo system:install`);

  const policy = join(
    generatedFolder(createHost({ ...host, env: { HOME: home } }), OPENCODE),
    generatedPolicyPath(agent),
  );
  const installedRules = z.object({ rules: z.unknown() }).safeParse(readJson(policy)).data?.rules;
  if (JSON.stringify(installedRules) !== JSON.stringify(compileRules(request.agent.rules))) {
    throw new PabloError(
      `The server's guard would read "${policy}", which does not hold this run's rules ` +
        "(agents.allow_commands adds to them, or PABLO's folder was moved)",
    );
  }
  await refuseBranchFiles(host, request, PROJECT_FILES);
}

const count = z.number().default(0);
const Failure = z.union([
  z.string(),
  z.object({ data: z.object({ message: z.string() }) }).transform(({ data }) => data.message),
  z.object({ message: z.string() }).transform(({ message }) => message),
  z.object({ name: z.string() }).transform(({ name }) => name),
]).nullable().catch(null);
const Parts = z.array(z.object({ state: z.object({ error: Failure }).nullable().catch(null) })).catch([]);
const Model = z.object({ providerID: z.string(), id: z.string() }).nullable().catch(null);
const Reply = z.object({ error: Failure, finish: z.string().nullable().catch(null), model: Model });

/** OpenCode 1 splits a message into `info` and `parts`; OpenCode 2 does not. */
const Message = z.union([
  z.object({ info: Reply.extend({ role: z.string() }), parts: Parts }).transform(({ info, parts }) => ({
    ...info,
    parts,
  })),
  Reply.extend({ type: z.string(), content: Parts }).transform(({ type, content, ...reply }) => ({
    ...reply,
    role: type,
    parts: content,
  })),
]);

const Exported = z.object({
  info: z.object({
    model: Model,
    cost: z.number().nullable().catch(null),
    tokens: z.object({ input: count, output: count, reasoning: count, cache: z.object({ read: count, write: count }) })
      .nullable().catch(null),
  }),
  messages: z.array(Message),
});

/** What OpenCode's own store says of an ended session. */
export async function readSharedSession(
  host: Host,
  request: SessionRequest,
  sessionId: string,
): Promise<Pick<SessionOutcome, "error" | "usage" | "cost" | "models">> {
  const { info: { tokens, cost, model }, messages } = await exportSession(host, request, sessionId);
  const replies = messages.filter(({ role }) => role === "assistant");
  const last = replies.at(-1);
  const toolErrors = replies.flatMap(({ parts }) => parts).flatMap(({ state }) => state?.error ?? []);
  const unfinished = last?.finish === "length"
    ? "The answer was cut off at the model's output limit"
    : last?.finish === "tool-calls"
    ? "The session ended before the agent answered"
    : null;
  const used = [model, ...replies.map((reply) => reply.model)].filter((one) => one !== null);
  return {
    error: last?.error ?? toolErrors.find((error) => GUARD_FAULT.test(error)) ?? unfinished,
    usage: tokens && {
      input: tokens.input,
      output: tokens.output,
      reasoning: tokens.reasoning,
      cache_read: tokens.cache.read,
      cache_write: tokens.cache.write,
    },
    cost,
    models: request.model ? [request.model] : [...new Set(used.map(({ providerID, id }) => `${providerID}/${id}`))],
  };
}

async function exportSession(
  host: Host,
  { worktree, runDir }: SessionRequest,
  sessionId: string,
): Promise<z.infer<typeof Exported>> {
  const command = await generationOf(host) === 1 ? ["export"] : ["session", "export", "--standalone"];
  // Into a file, since a program that exits early can leave a long export in a pipe unfinished.
  const file = join(runDir, "export.json");
  try {
    const output = await runInGroup(host, ["sh", "-c", 'exec "$@" >"$0"', file, "opencode", ...command, sessionId], {
      cwd: worktree,
      env: LAUNCH_ENVIRONMENT,
      timeoutMs: 2 * MINUTE_MS,
    });
    const exported = Exported.safeParse(readJson(file)).data;
    if (!exported) throw new PabloError(`Cannot export session ${sessionId}: ${complaintOf(output)}`);
    return exported;
  } finally {
    removePath(file);
  }
}
