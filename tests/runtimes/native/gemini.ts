import assert from "node:assert/strict";
import { parse } from "smol-toml";
import { contentOf, readMarkdown } from "./native_agent.ts";

const TOOLS = {
  read: ["read_file", "read_many_files"],
  grep: ["grep_search"],
  glob: ["glob", "list_directory"],
  webfetch: ["web_fetch"],
  edit: ["write_file", "replace"],
  skill: ["activate_skill"],
  shell: ["run_shell_command"],
  websearch: ["google_web_search"],
  subagent: ["invoke_agent"],
};
const KEYS = ["name", "description", "tools", "model", "max_turns"];

function mcpParts(tool) {
  return /^mcp_([^_]+)_(.+)$/.exec(tool)?.slice(1) ?? [];
}

function isValid(tool) {
  if (tool === "mcp_*" || Object.values(TOOLS).flat().includes(tool)) return true;
  const [server, name] = mcpParts(tool);
  return server !== undefined && /^[\w.:-]+$/.test(server) && /^(\*|[\w.:-]+)$/.test(name) && !/^_+$/.test(name);
}

/** Fails for a file that Gemini CLI would drop, or could not run. */
export function geminiAgent(files, name) {
  const { fields, body } = readMarkdown(files, `.gemini/agents/${name}.md`);
  assert.deepEqual(Object.keys(fields).filter((key) => !KEYS.includes(key)), []);
  assert.deepEqual(fields.tools?.filter((tool) => !isValid(tool)) ?? [], []);
  assert.ok(body !== "" && !/\$\{\w+\}/.test(body), body);
  return {
    fields,
    body,
    offers(action, text) {
      if (action === "subagent") return false;
      if (!fields.tools) return true;
      if (action !== "mcp") return TOOLS[action].some((tool) => fields.tools.includes(tool));
      return fields.tools.some((tool) => {
        const [server, name] = mcpParts(tool);
        if (tool === "mcp_*") return true;
        return name === "*" ? server === text.split("/")[0] : tool === `mcp_${text.replace("/", "_")}`;
      });
    },
  };
}

/** What the model is told when the command is typed. Fails if Gemini CLI would read a file or run a program for it. */
export function geminiPrompt(files, name, args) {
  const { prompt } = parse(contentOf(files, `.gemini/commands/${name}.toml`));
  assert.ok(!prompt.includes("@{"), prompt);
  return prompt.split("!{").map((part, index) => {
    assert.ok(index === 0 || part.startsWith("}"), prompt);
    return part.slice(index === 0 ? 0 : 1).replaceAll("{{args}}", () => args);
  }).join("");
}
