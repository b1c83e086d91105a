import { join } from "node:path";
import { CODEX_MODELS, useCodex } from "./codex.ts";
import { needs, type Sandbox } from "./sandbox.ts";
import type { ScriptedModel } from "./scripted_model.ts";

/** `codex` has a model that calls tools directly, and `codex-code` one in code mode. */
export const REAL_RUNTIMES = ["claude", "copilot", "opencode1", "opencode2", "codex", "codex-code"] as const;

/** Its name in scripts/testing/tools.ts. */
export const toolOf = (program) => program.replace(/-code$/, "");

export const isCodex = (program) => toolOf(program) === "codex";

/** The built-in runtime has no program, so it joins only the tests that do not wrap or inspect one. */
export type RealRuntime = typeof REAL_RUNTIMES[number] | "builtin";

/** Options for `Deno.test`: the program, what its search tools need, and any other tools. */
export function needsRuntime(program: RealRuntime, ...tools) {
  return needs(...(program === "builtin" ? [] : [toolOf(program)]), "rg", ...tools);
}

/**
 * Puts a real program on the sandbox's PATH, offline and talking to the scripted model.
 * Returns the settings that make PABLO use it, for `box.writeConfig`.
 */
export function useRuntime(box: Sandbox, program: RealRuntime, model: Pick<ScriptedModel, "url">) {
  if (program !== "builtin") box.useTool(toolOf(program), toolOf(program).replace(/\d$/, ""));
  box.useTool("rg");
  const onCodex = (id) => () => {
    useCodex(box, model);
    return { agent_runtime: "codex", default_model: id };
  };
  const setUp = {
    codex: onCodex(CODEX_MODELS.direct),
    "codex-code": onCodex(CODEX_MODELS.codeMode),
    builtin: useBuiltin,
    claude: useClaude,
    copilot: useCopilot,
    opencode1: useOpenCode,
    opencode2: useOpenCode,
  }[program];
  return {
    ...setUp(box, `${model.url}/${program}`),
    agent_backend: "headless",
    claude_code: { remote_control: false },
  };
}

function useBuiltin(box, url) {
  box.env.PABLO_BASE_URL = `${url}/v1`;
  return { agent_runtime: "builtin", default_model: "scripted" };
}

function useClaude(box, url) {
  Object.assign(box.env, {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: "dummy-key",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_MAX_RETRIES: "0",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_ERROR_REPORTING: "1",
    DISABLE_TELEMETRY: "1",
  });
  return { agent_runtime: "claude-code", default_model: "sonnet" };
}

function useCopilot(box, url) {
  Object.assign(box.env, { COPILOT_OFFLINE: "true", COPILOT_PROVIDER_BASE_URL: `${url}/v1` });
  return { agent_runtime: "copilot", default_model: "claude-sonnet-5.5" };
}

function useOpenCode(box, url) {
  Object.assign(box.env, {
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_MODELS_PATH: box.write(join(box.root, "models.json"), "{}"),
    npm_config_offline: "true",
  });
  const scripted = { tool_call: true, limit: { context: 200_000, output: 8000 }, cost: { input: 1, output: 2 } };
  const local = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL: `${url}/v1`, apiKey: "dummy-key" },
    models: { scripted },
  };
  const config = {
    autoupdate: false,
    snapshot: false,
    share: "disabled",
    enabled_providers: ["local"],
    provider: { local },
  };
  box.write(join(box.home, ".config/opencode/opencode.json"), JSON.stringify(config));
  return { agent_runtime: "opencode", default_model: "local/scripted" };
}
