import assert from "node:assert/strict";
import { flagValues, matches, type NativeAgent, readJson, readMarkdown } from "./native_agent.ts";

const TOOLS = {
  read: ["Read"],
  grep: ["Grep"],
  glob: ["Glob"],
  webfetch: ["WebFetch"],
  edit: ["Edit", "Write", "NotebookEdit"],
  skill: ["Skill"],
  shell: ["Bash"],
  websearch: ["WebSearch"],
  subagent: ["Agent"],
  mcp: ["mcp__docs__search"],
  other: ["Workflow"],
};

/** These run without any rule once they are offered. */
const BUILT_IN = ["read", "grep", "glob", "skill", "subagent"];

/** A malformed rule is skipped, and `x:*` is an older spelling of `x *`. */
function covers(rule, tool, text) {
  const [, name, pattern = "*"] = /^(\w+)(?:\(([^()]*)\))?$/.exec(rule) ?? [];
  return name === tool && matches(pattern.replace(/:\*$/, " *"), text);
}

function evaluate({ tools, allowed = [], denied = [], hooks }): NativeAgent {
  const hook = hooks?.PreToolUse?.find(({ matcher }) => matcher === "*")?.hooks[0];
  return {
    guarded: /internal:guard/.test(hook?.command) && hook.onFailure === "block",
    shellDenies: denied.filter((rule) => rule.startsWith("Bash(")),
    outcome(action, text) {
      // Without a list, every tool is offered. Denying a whole tool removes it.
      const offered = TOOLS[action].filter((tool) =>
        (tools?.includes(tool) ?? true) && !denied.includes(tool) && !denied.includes(`${tool}(*)`)
      );
      if (offered.length === 0) return "not offered";
      // A deny beats every allow, a hook's included.
      const open = offered.filter((tool) => !denied.some((rule) => covers(rule, tool, text)));
      if (open.length === 0) return "blocked";
      if (open.some((tool) => allowed.some((rule) => covers(rule, tool, text)))) return "granted";
      return BUILT_IN.includes(action) ? "built-in read" : "needs approval";
    },
  };
}

export const CLAUDE_CODE = {
  launched(files, name) {
    const { flags } = readJson(files, "launch.json")[name];
    const { tools, hooks } = readJson(files, "agents.json")[flagValues(flags, "--agent")[0]];
    // Another mode, or the branch's own settings, would allow more than the rules say.
    assert.deepEqual(flagValues(flags, "--permission-mode"), ["dontAsk"]);
    assert.doesNotMatch(flagValues(flags, "--setting-sources")[0], /project|local/);
    assert.ok(flags.includes("--strict-mcp-config"));
    return evaluate({
      tools: flagValues(flags, "--tools").flatMap((list) => list.split(",")).filter((tool) => tools.includes(tool)),
      allowed: flagValues(flags, "--allowedTools"),
      denied: flagValues(flags, "--disallowedTools"),
      hooks,
    });
  },
  handPicked(files, name) {
    const { tools, hooks, disallowedTools = [] } = readMarkdown(files, `agents/${name}.md`).fields;
    // In an agent file a deny with a pattern removes the whole tool.
    return evaluate({ tools, hooks, denied: disallowedTools.map((rule) => rule.replace(/\(.*/, "")) });
  },
  command(files, name) {
    const { fields } = readMarkdown(files, `commands/${name}.md`);
    assert.equal(fields["disable-model-invocation"], true);
    return evaluate({ allowed: fields["allowed-tools"], denied: fields["disallowed-tools"], hooks: fields.hooks });
  },
  /** From the frontmatter of a repository's agent or command. In `tools`, `mcp__*` stands for nothing. */
  inRepository(fields) {
    const entries = (list) => typeof list === "string" ? list.split(", ") : list;
    const tools = entries(fields.tools);
    const denied = entries(fields.disallowedTools ?? fields["disallowed-tools"]) ?? [];
    return {
      guarded: evaluate({ hooks: fields.hooks }).guarded,
      offers(action, text) {
        const [server, name] = text.split("/");
        const spellings = action === "mcp"
          ? [[`mcp__${server}`, `mcp__${server}__${name}`]]
          : { ...TOOLS, websearch: ["WebSearch"], subagent: ["Agent"] }[action].map((tool) => [tool]);
        if (action === "mcp" && denied.includes("mcp__*")) return false;
        return spellings.some((names) =>
          names.some((tool) => tools?.includes(tool) ?? true) &&
          !names.some((tool) => denied.some((rule) => rule === tool || covers(rule, tool, text)))
        );
      },
    };
  },
  texts(files, { agent, command, skill }) {
    const { prompt, ...fields } = readJson(files, "agents.json")[agent];
    const paths = [`agents/${agent}.md`, `commands/${command}.md`, `skills/${skill}/SKILL.md`];
    return [{ fields, body: prompt }, ...paths.map((path) => readMarkdown(files, path))];
  },
};
