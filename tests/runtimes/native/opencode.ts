import assert from "node:assert/strict";
import { contentOf, flagValues, matches, type NativeAgent, readJson, readMarkdown } from "./native_agent.ts";

const KEYS = { shell: "bash", subagent: "task", other: "lsp" };
const OUTCOMES = { allow: "granted", ask: "needs approval", deny: "blocked" };

function fromAgentFile(files, name): NativeAgent {
  const { fields } = readMarkdown(files, `agents/${name}.md`);
  // OpenCode 1 runs its writing agent instead of a sub-agent, and OpenCode 2 ignores the map beside a list.
  assert.equal(fields.mode, "primary");
  assert.equal(fields.permissions, undefined);
  const entries = Object.entries(fields.permission ?? {}).flatMap(([key, setting]) =>
    Object.entries(typeof setting === "string" ? { "*": setting } : setting)
      .map(([pattern, effect]) => ({ key, pattern, effect }))
  );
  const byTool = new Map();
  return {
    guarded: contentOf(files, "plugins/pablo-guard.js").includes(`"${name}"`),
    shellDenies: entries.filter(({ key, pattern, effect }) => key === "bash" && pattern !== "*" && effect === "deny")
      .map(({ pattern }) => pattern),
    outcome(action, text) {
      const tool = action === "mcp" ? text.replace("/", "_") : KEYS[action] ?? action;
      if (!byTool.has(tool)) byTool.set(tool, entries.filter(({ key }) => matches(key, tool)));
      const own = byTool.get(tool);
      if (own.at(-1)?.pattern === "*" && own.at(-1).effect === "deny") return "not offered";
      // The last match wins, and what nothing matches is allowed.
      return OUTCOMES[own.findLast(({ pattern }) => matches(pattern, text, "?"))?.effect ?? "allow"];
    },
  };
}

export const OPENCODE = {
  launched: (files, name) => fromAgentFile(files, flagValues(readJson(files, "launch.json")[name].flags, "--agent")[0]),
  handPicked: fromAgentFile,
  /** A command has the rules of the agent that it names. */
  command: (files, name) => fromAgentFile(files, readMarkdown(files, `commands/${name}.md`).fields.agent),
  texts: (files, { agent, command, skill }) =>
    [`agents/${agent}.md`, `commands/${command}.md`, `skill/${skill}/SKILL.md`].map((path) =>
      readMarkdown(files, path)
    ),
};

const RENAMED = { write: "edit", patch: "edit", apply_patch: "edit", bash: "shell", task: "subagent" };

/** What one generation does with a call, by an agent's frontmatter alone: allow, ask or deny. */
export function nativeEffect(fields, generation, action, text) {
  const spread = (setting) => Object.entries(typeof setting === "string" ? { "*": setting } : setting ?? {});
  const tools = Object.entries(fields.tools ?? {})
    .map(([tool, isOn]) => [["write", "patch"].includes(tool) ? "edit" : tool, isOn ? "allow" : "deny"]);
  const fromMaps = [...new Map([...tools, ...spread(fields.permission)])].flatMap(([key, setting]) =>
    spread(setting).map(([resource, effect]) => ({ action: generation === 2 && RENAMED[key] || key, resource, effect }))
  );
  const readsList = generation === 2 && ["permissions", "request", "system", "disabled"].some((key) => key in fields);
  const oldKey = generation === 1 && { shell: "bash", subagent: "task" }[action];
  const [key, resource] = action === "mcp" ? [text.replace("/", "_"), "*"] : [oldKey || action, text];
  return (readsList ? fields.permissions ?? [] : fromMaps)
    .findLast((rule) => matches(rule.action, key, "?") && matches(rule.resource, resource, "?"))?.effect ?? "allow";
}
