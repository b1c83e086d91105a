import { dirname } from "node:path";
import type { ForTarget, RepositoryAgent, RepositoryCommand } from "../../domain/repository_set.ts";
import { isRecord } from "../../platform/files.ts";
import { ACTIONS, type Rule } from "../../policy/rule.ts";
import { withInjectedContext } from "../shared/generated_files.ts";
import { GUARD_MISSING } from "../shared/guard_contract.ts";
import { liveRules, offersOrAsks } from "../shared/native_rules.ts";
import {
  compiledMarkdown,
  needsGuard,
  repositoryPolicyFile,
  skillFolder,
  wideningError,
} from "../shared/repository_files.ts";
import type { Compiled, RepositoryLayout, Support } from "../target.ts";
import { OPENCODE } from "./about.ts";
import { FOLDERS, MODE_FOLDERS } from "./folders.ts";
import { TOOLS } from "./hook.ts";
import { limitedFields, ownLimitsKey } from "./limited_fields.ts";
import { keyOf } from "./permission_keys.ts";
import { type GuardedAgent, guardPlugin } from "./plugin.ts";
import { alwaysPrompted, freeActions, liftedPermission } from "./repository_permissions.ts";

const PLUGIN = "pablo-repository-guard";

export const layout: RepositoryLayout = {
  folders: FOLDERS,
  agent: compileAgent,
  command: compileCommand,
  skill(skill): Compiled {
    const files = skillFolder(skill, FOLDERS.skill[0], {
      name: skill.name,
      description: skill.description,
      ...skill.own,
    });
    const notes = skill.model ? ["OpenCode takes no model for a skill, so it is left out."] : [];
    if (skill.rules) notes.push("OpenCode cannot limit a skill: it runs with the session's tools, and can write.");
    return { files, enforcement: skill.rules ? "not enforced" : "enforced", notes };
  },
  support,
  explain(rule, rules): string {
    if (!liveRules(rules, rule.action).includes(rule)) return "overridden by a later rule";
    if (!offersOrAsks(rules, rule.action)) return `${keyOf(rule.action)} not offered`;
    if (rule.action === "mcp" || !needsGuard(rules)) return `${keyOf(rule.action)}: ${rule.effect}`;
    return { allow: "the guard approves each call", ask: "guard, then OpenCode's prompt", deny: "guard" }[rule.effect];
  },
};

function compileAgent(agent: RepositoryAgent): Compiled {
  const { description, steps, rules, own, file } = agent;
  const limited = rules ? limitedFields(idOf(agent), agent, rules) : { fields: own, notes: [] };
  const { model, notes } = modelOf(agent);
  const isMode = file !== null && MODE_FOLDERS.includes(dirname(file));
  const frontmatter = {
    description,
    // With `all` it can be picked with --agent, and started as a sub-agent.
    mode: isMode ? undefined : "all",
    model,
    steps: steps === own.maxSteps ? undefined : steps ?? undefined,
    ...limited.fields,
    ...own.mode === null ? { mode: undefined } : {},
  };
  const prompted = rules && needsGuard(rules) && !ownLimitsKey(own) ? alwaysPrompted(rules) : [];
  if (prompted.length > 0) notes.push(`OpenCode 1 asks before every ${prompted.join(" and ")}, even an allowed one.`);
  if (steps !== null) notes.push("After the last step OpenCode 1 only tells the agent to stop.");
  if (isRecord(own.permissions)) {
    notes.push('OpenCode 1 ignores a map under "permissions", and OpenCode 2 does not load an agent that has one.');
  }
  return {
    files: [
      compiledMarkdown(agent, `${FOLDERS.agent[0]}/${agent.name}.md`, frontmatter, agent.prompt),
      ...needsGuard(rules) ? [repositoryPolicyFile("opencode", { agent: agent.name, rules: rules ?? [] })] : [],
    ],
    enforcement: prompted.length > 0 ? "narrowed" : "enforced",
    notes: [...notes, ...limited.notes, ...rules ? gapsOf(agent, rules) : []],
  };
}

/** When the limits do not hold. */
function gapsOf(agent: RepositoryAgent, rules: readonly Rule[]): string[] {
  const { own } = agent;
  const isRenamed = typeof own.name === "string" && own.name !== idOf(agent);
  return [
    own.mode === "subagent" &&
    "Given a sub-agent with --agent, OpenCode 1 runs its build agent instead, which can write.",
    isRenamed && own.mode !== "subagent" &&
    `OpenCode 1 calls it "${own.name}". For any other name it runs its build agent, which can write.`,
    // Leaving a key out would not help: the map starts by denying all.
    ACTIONS.some((action) => offersOrAsks(rules, action)) &&
    `What its file allows or asks for overrides a deny in a teammate's top-level "permission" settings.`,
    offersOrAsks(rules, "subagent") && "A sub-agent that it starts has its own limits, and may be able to write.",
    needsGuard(rules) &&
    (ownLimitsKey(own)
      ? "It needs pablo on PATH. With plugins off (--pure) only the block's own patterns hold, which miss redirections."
      : "It needs pablo on PATH. With plugins off (--pure) OpenCode asks in the guard's place, and with --auto too it can write."),
  ].filter((note) => note !== false);
}

function compileCommand(command: RepositoryCommand): Compiled {
  const { name, description, rules, own } = command;
  if (rules && "agent" in own) throw wideningError(command, "agent", "the command would run with that agent's limits");
  const carrier = carrierOf(command);
  const carried = carrier && compileAgent(carrier);
  const { model, notes } = modelOf(command);
  const prompt = withInjectedContext(command);
  if (command.argumentHint) notes.push('OpenCode shows no "argument-hint", so it is left out.');
  if (carrier) notes.push(`Its limits are those of the hidden agent "${carrier.name}", which the session changes to.`);
  if (carrier && prompt.includes("!`")) notes.push("OpenCode runs its !`…` commands outside those limits.");
  const frontmatter = { description, agent: carrier?.name, model, ...own };
  return {
    files: [
      compiledMarkdown(command, `${FOLDERS.command[0]}/${name}.md`, frontmatter, prompt),
      ...carried?.files ?? [],
    ],
    enforcement: carried?.enforcement ?? "enforced",
    notes: [...notes, ...carried?.notes ?? []],
  };
}

/** A command has no rules of its own; it gets them from the agent that it names. */
function carrierOf(command: RepositoryCommand): RepositoryAgent | null {
  return command.rules && {
    ...command,
    name: `${command.name}-command`,
    prompt: `You carry out the /${command.name} command. Follow its instructions, and do nothing else.`,
    steps: null,
    model: null,
    own: { mode: "primary", hidden: true },
    file: null,
  };
}

function support(agents: readonly RepositoryAgent[], commands: readonly RepositoryCommand[]): Support {
  const guarded = [...agents, ...commands.flatMap((command) => carrierOf(command) ?? [])].flatMap((agent) => {
    const { name, rules, own } = agent;
    if (!rules || !needsGuard(rules)) return [];
    const lifted = ownLimitsKey(own) ? null : liftedPermission(rules);
    const entry: GuardedAgent = { policy: name, lifted, free: freeActions(rules) };
    // Generation 1 goes by `name` where there is one, and generation 2 by the path.
    return [idOf(agent), own.name].filter((id) => typeof id === "string").map((id) => [id, entry] as const);
  });
  if (guarded.length === 0) return { files: [], sharedLists: [] };
  const repository = { tools: Object.keys(TOOLS), whenMissing: GUARD_MISSING };
  const content = guardPlugin({ id: PLUGIN, repository, agents: Object.fromEntries(guarded) });
  return { files: [{ path: `.opencode/plugins/${PLUGIN}.js`, content }], sharedLists: [] };
}

/** OpenCode names an agent by its path below the folder, such as `review/security`. */
function idOf({ name, file }: RepositoryAgent): string {
  return file?.replace(/^\.opencode\/[^/]+\/|\.md$/g, "") ?? name;
}

function modelOf({ model }: ForTarget): { model?: string; notes: string[] } {
  const problem = model && OPENCODE.modelProblem(model);
  if (!problem) return { model: model ?? undefined, notes: [] };
  return { notes: [`The model "${model}" is left out: ${problem}. Give it an alias under "models" in compile.yaml.`] };
}
