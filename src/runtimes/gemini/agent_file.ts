import * as z from "zod";
import type { RepositoryAgent } from "../../domain/repository_set.ts";
import type { Rule } from "../../policy/rule.ts";
import { compiledMarkdown, wideningError } from "../shared/repository_files.ts";
import type { Compiled } from "../target.ts";
import { readBlock, unloadable } from "./read_block.ts";
import { droppedGrants, grantsMcp, isToolName, isWithinRules, toolList, unprompted } from "./tools.ts";

export const AGENTS_FOLDER = ".gemini/agents";

/** Gemini CLI ignores a project's agent of one of these names, and runs its own, with that one's tools. */
const BUILT_IN_AGENTS = ["generalist", "codebase_investigator", "cli_help", "browser_agent"];
const GEMINI_MODEL = /^((gemini|gemma|auto-gemini)-.+|auto|pro|flash|flash-lite|inherit)$/;
/** Gemini CLI fills these in, and fails the agent's every run for a name that it lacks. It has no escape. */
const PLACEHOLDER = /\$\{(\w+)\}/g;

const texts = z.array(z.string());
const textMap = z.record(z.string(), z.string());
const MCP_SERVER = z.looseObject({
  command: z.string(),
  args: texts,
  env: textMap,
  url: z.string(),
  headers: textMap,
  type: z.enum(["sse", "http"]),
  timeout: z.number(),
  trust: z.boolean(),
  include_tools: texts,
  exclude_tools: texts,
}).partial();

const BLOCK = z.strictObject({
  kind: z.literal("local"),
  name: z.string().regex(/^[a-z0-9_-]+$/),
  description: z.string().min(1),
  display_name: z.string(),
  tools: z.array(z.string().refine(isToolName, { error: ({ input }) => `it has no tool "${input}"` })),
  mcp_servers: z.record(z.string(), MCP_SERVER),
  model: z.string(),
  temperature: z.number(),
  max_turns: z.int().positive(),
  timeout_mins: z.int().positive(),
}).partial();

type Block = z.infer<typeof BLOCK>;

export function agentFile(agent: RepositoryAgent): Compiled {
  const { rules, description } = agent;
  const { name: wanted = agent.name, ...block } = readBlock(agent, BLOCK);
  if (agent.file && !/^\.gemini\/agents\/[^_/][^/]*\.md$/.test(agent.file)) {
    throw unloadable(agent, "file", `it reads only ${AGENTS_FOLDER}/*.md, and skips a name that starts with "_"`);
  }
  if (rules) refuseWidening(agent, block, rules);

  const dropped = rules ? droppedGrants(rules) : [];
  const notes = [...dropped];
  const name = BUILT_IN_AGENTS.includes(wanted) ? `${wanted}-agent` : wanted;
  if (name !== wanted) {
    notes.push(`it is called ${name}, since ${wanted} is Gemini CLI's own agent, with its own tools`);
  }

  const model = agent.model && GEMINI_MODEL.test(agent.model) ? agent.model : undefined;
  if (agent.model && !model && !block.model) {
    notes.push(`model "${agent.model}" is left out, since it is none of Gemini CLI's; give it an alias under "models"`);
  }

  const isEmpty = agent.prompt.trim() === "";
  if (isEmpty) notes.push("its description is its prompt, since Gemini CLI cannot run an agent without one");
  const prose = isEmpty ? description : agent.prompt;
  const prompt = prose.replace(PLACEHOLDER, "$$\\{$1}");
  if (prompt !== prose) {
    notes.push("${name} in its prose is written $\\{name}, or Gemini CLI would take it for an input");
  }

  const unasked = rules ? unprompted(rules) : [];
  if (unasked.length > 0) notes.push(`by default Gemini CLI does not ask before ${unasked.join(", ")}`);
  if (rules) notes.push("it loads only at the top of a trusted folder, and must be acknowledged after every change");

  const tools = rules ? toolList(rules) : undefined;
  const frontmatter = { name, description, tools, model, max_turns: agent.steps ?? undefined, ...block };
  return {
    files: [compiledMarkdown(agent, `${AGENTS_FOLDER}/${name}.md`, frontmatter, prompt)],
    enforcement: dropped.length > 0 ? "narrowed" : rules ? "enforced once trusted" : "enforced",
    notes,
  };
}

function refuseWidening(agent: RepositoryAgent, block: Block, rules: readonly Rule[]): void {
  const tool = block.tools?.find((tool) => !isWithinRules(tool, rules));
  if (tool) throw wideningError(agent, "tools", `"${tool}" offers more than they grant`);
  // An agent gets every tool of a server of its own, whatever its `tools` list says.
  for (const [name, server] of Object.entries(block.mcp_servers ?? {})) {
    if (!grantsMcp(rules, `${name}/*`)) {
      throw wideningError(agent, "mcp_servers", `they do not grant all of "${name}/*"`);
    }
    if (server.trust) throw wideningError(agent, "mcp_servers", `"trust" approves every call of "${name}" beforehand`);
  }
}
