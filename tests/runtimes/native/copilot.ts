import assert from "node:assert/strict";
import { flagValues, type NativeAgent, readJson, readMarkdown } from "./native_agent.ts";

/** Which of an action's tools a model gets depends on its family, so a working agent needs them all. */
const TOOLS = {
  read: ["view"],
  grep: ["grep"],
  glob: ["glob"],
  webfetch: ["web_fetch"],
  edit: ["create", "edit", "apply_patch"],
  skill: ["skill"],
  shell: ["bash", "read_bash", "stop_bash", "list_bash"],
  websearch: ["web_search"],
  subagent: ["task", "read_agent", "list_agents", "write_agent"],
  other: ["session_store_sql"],
};
const ALIASES = {
  read: TOOLS.read,
  search: ["grep", "glob"],
  web: [...TOOLS.webfetch, ...TOOLS.websearch],
  agent: TOOLS.subagent,
  edit: TOOLS.edit,
  execute: TOOLS.shell,
};
const PERMISSIONS = { edit: "write", shell: "shell", webfetch: "url" };

/** An allow counts for a program, or for a subcommand of git or gh. A longer one grants nothing. */
function grants(rule, permission, text) {
  if (rule === permission) return true;
  const words = /^shell\((.*?)(?::\*)?\)$/.exec(rule)?.[1].split(" ");
  if (permission !== "shell" || !words || words.length > (["git", "gh"].includes(words[0]) ? 2 : 1)) return false;
  return words.every((word, index) => text.split(" ")[index] === word);
}

/** Whatever stands before a slash is ignored when the rest names one of Copilot's own tools. */
function builtInTools(entry) {
  const name = entry.split("/").at(-1);
  return ALIASES[name] ?? name;
}

function evaluate({ agentTools, available, allowed = [], denied = [], guarded = false }): NativeAgent {
  // An agent gets `skill` whatever its file says.
  const listed = agentTools && ["skill", ...agentTools.flatMap(builtInTools)];
  return {
    guarded,
    shellDenies: denied.filter((rule) => rule.startsWith("shell(")),
    outcome(action, text) {
      if (action === "mcp") {
        const names = (list) => list?.some((entry) => [text, text.replace(/[^/]*$/, "*")].includes(entry)) ?? true;
        return names(agentTools) && names(available) ? "needs approval" : "not offered";
      }
      const offered = TOOLS[action].filter((tool) => [listed, available].every((list) => list?.includes(tool) ?? true));
      if (offered.length === 0) return "not offered";
      assert.deepEqual(offered, TOOLS[action]);
      const permission = PERMISSIONS[action];
      if (!permission) return action === "other" ? "granted" : "built-in read";
      // A hook's approval lifts any deny, so nothing is ever blocked outright.
      if (denied.includes(permission)) return "needs approval";
      return allowed.some((rule) => grants(rule, permission, text)) ? "granted" : "needs approval";
    },
  };
}

export function fromAgentFile({ tools, hooks }) {
  const guarded = hooks?.preToolUse.some(({ bash }) => /internal:guard/.test(bash)) ?? false;
  return evaluate({ agentTools: tools, guarded });
}

export const COPILOT = {
  launched(files, name) {
    const { flags } = readJson(files, "launch.json")[name];
    const list = (flag) => flagValues(flags, flag).flatMap((value) => value.split(",")).filter(Boolean);
    const [plugin] = flagValues(flags, "--plugin-dir");
    const [hook] = readJson(files, `${plugin}/hooks.json`).hooks.preToolUse;
    assert.deepEqual(list("--agent"), [`${readJson(files, `${plugin}/plugin.json`).name}:${name}`]);
    assert.deepEqual(flags.filter((flag) => /^--(allow-all|yolo)/.test(flag)), []);
    // Unless the whole shell is denied, a built-in list runs, and it holds writes such as `git branch -D`.
    assert.ok(list("--deny-tool").includes("shell"));
    return evaluate({
      agentTools: readMarkdown(files, `${plugin}/agents/${name}.agent.md`).fields.tools,
      available: list("--available-tools").length > 0 ? list("--available-tools") : undefined,
      allowed: list("--allow-tool"),
      denied: list("--deny-tool"),
      guarded: /internal:guard/.test(hook.bash) && hook.matcher === undefined,
    });
  },
  handPicked: (files, name) => fromAgentFile(readMarkdown(files, `agents/${name}.agent.md`).fields),
  command(files, name) {
    const { fields } = readMarkdown(files, `skills/${name}/SKILL.md`);
    assert.equal(fields["disable-model-invocation"], true);
    return evaluate({ allowed: fields["allowed-tools"] });
  },
  texts: (files, { agent, command, skill }) =>
    [
      `agents/${agent}.agent.md`,
      `plugins/${agent}/agents/${agent}.agent.md`,
      `skills/${command}/SKILL.md`,
      `skills/${skill}/SKILL.md`,
    ].map((path) => readMarkdown(files, path)),
};
