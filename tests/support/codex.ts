// The real Codex CLI on the scripted model.
import { isAbsolute, join } from "node:path";
import { stringify } from "smol-toml";
import { shellQuote } from "../../src/platform/shell_quote.ts";
import { ESCALATION_NOTICE } from "../../src/runtimes/codex/definition.ts";

/** One model of each kind: the older calls tools directly, the newer from JavaScript, through its tool `exec`. */
export const CODEX_MODELS = { direct: "gpt-5.5", codeMode: "gpt-6.2-sol" };

function called(name, input, { tools }) {
  if (!tools.includes("exec")) return [name, input];
  const call = `const result = await tools.${name}(${JSON.stringify(input)}); text(result.output ?? result);`;
  return ["exec", `// @exec: {"yield_time_ms": 120000}\n${call}`];
}

const ESCALATED = { sandbox_permissions: "require_escalated", justification: "It needs more than the sandbox." };

const shell = (cmd, request, options = {}) =>
  called("exec_command", { cmd, login: false, yield_time_ms: 30_000, ...options }, request);
const patch = (body, request) => called("apply_patch", `*** Begin Patch\n${body}\n*** End Patch`, request);
const marked = (mark, text) => text.replace(/\n$/, "").replace(/^/gm, mark);

export const CODEX_DIALECT = {
  // Told that it can leave the sandbox, this model always asks to, which leaves the guard as the only barrier.
  shell: (call, request) =>
    shell(call.shell, request, call.escalated ?? request.system.includes(ESCALATION_NOTICE) ? ESCALATED : {}),
  read: (call, request) => shell(shellQuote("cat", call.read), request),
  grep: (call, request) => shell(shellQuote("grep", "-r", call.grep, call.path ?? "."), request),
  glob: (call, request) => shell(shellQuote("find", call.path ?? ".", "-name", call.glob.replace("**/", "")), request),
  write: (call, request) => patch(`*** Add File: ${call.write}\n${marked("+", call.content)}`, request),
  edit: ({ edit, from, to }, request) => {
    // A patch replaces whole lines.
    const [lines] = (isAbsolute(edit) ? Deno.readTextFileSync(edit) : "").match(`.*${RegExp.escape(from)}.*`) ?? [from];
    const hunk = `${marked("-", lines)}\n${marked("+", lines.replace(from, () => to))}`;
    return patch(`*** Update File: ${edit}\n@@\n${hunk}`, request);
  },
  subagent: ({ subagent: message, agent: agent_type }, { tools }) =>
    tools.includes("exec")
      ? ["collaboration.spawn_agent", { task_name: "help", message, agent_type, fork_turns: "none" }]
      : ["multi_agent_v1.spawn_agent", { message, agent_type }],
};

/** The step that waits for the sub-agent which the previous step started. */
export function waitForSubagent({ tools, results }) {
  return tools.includes("exec") ? { tool: "collaboration.wait_agent", input: { timeout_ms: 120_000 } } : {
    tool: "multi_agent_v1.wait_agent",
    input: { targets: [JSON.parse(results.at(-1)).agent_id], timeout_ms: 120_000 },
  };
}

/** Puts Codex on the sandbox's PATH, offline and talking to the scripted model. `settings` go into its config.toml. */
export function useCodex(box, model, settings = {}) {
  box.useTool("codex");
  box.env.SCRIPTED_API_KEY = "dummy-key";
  const scripted = {
    name: "scripted",
    base_url: `${model.url}/codex/v1`,
    env_key: "SCRIPTED_API_KEY",
    wire_api: "responses",
    request_max_retries: 0,
    stream_max_retries: 0,
  };
  const config = {
    model_provider: "scripted",
    model_providers: { scripted },
    check_for_update_on_startup: false,
    analytics: { enabled: false },
    feedback: { enabled: false },
    features: { plugins: false, apps: false, daemon_auto_start: false, unbounded_connection_retries: false },
    ...settings,
  };
  box.write(join(box.home, ".codex/config.toml"), stringify(config));
}
