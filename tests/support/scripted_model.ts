import { revisionOf } from "../../src/engine/tools/text_file.ts";
import { CODEX_DIALECT } from "./codex.ts";
import { anthropicProtocol, openAiProtocol, responsesProtocol, type ToolUse } from "./model_protocols.ts";

/** A tool call in no runtime's terms. `tool` passes a name and its input through as they are. */
export type Call =
  | { shell: string; escalated?: boolean }
  | { read: string }
  | { grep: string; path?: string }
  | { glob: string; path?: string }
  | { write: string; content: string }
  | { edit: string; from: string; to: string }
  | { subagent: string; agent?: string }
  | { tool: string; input: unknown };

/** One model turn. A list is several calls made at once. */
export type Step =
  | Call
  | Call[]
  | { answer: string; cutOff?: true; isFiltered?: true }
  | { httpError: number; message?: string }
  | { hang: true }
  | Response
  | ((request: ModelRequest) => Step | Promise<Step>);

export interface ModelRequest {
  model: string;
  system: string;
  /** All that the user said in this conversation, with whatever the runtime wrapped it in. */
  prompt: string;
  /** The tools that may be called on this turn. */
  tools: string[];
  /** What each earlier call of the conversation returned, in the order in which they were made. */
  results: string[];
  /** How many turns of this conversation called tools. */
  turn: number;
  body: unknown;
  headers: Record<string, string>;
}

/** What each reply claims to have used. */
export const TOKENS_PER_REPLY = { input: 100, output: 20, cacheRead: 30 };

/**
 * A local model that speaks the protocols of Anthropic and OpenAI. Every conversation plays the script from its
 * start, one step a turn, and the last step repeats. A function alone is a script too.
 */
export class ScriptedModel {
  requests: ModelRequest[] = [];
  script: Step[];
  #closing = Promise.withResolvers();
  #server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => this.#serve(request));
  url = `http://127.0.0.1:${this.#server.addr.port}`;

  constructor(...script: Step[]) {
    this.script = script;
  }

  /** The tool results that the latest request carried. */
  get results() {
    return this.requests.at(-1)?.results ?? [];
  }

  async #serve(httpRequest) {
    const { pathname } = new URL(httpRequest.url);
    const protocol = [anthropicProtocol, openAiProtocol, responsesProtocol].find(({ path }) => pathname.endsWith(path));
    if (!protocol) return new Response(null, { status: 404 });
    const headers = Object.fromEntries(httpRequest.headers);
    const body = await httpRequest.json();
    const { results, ...said } = protocol.parse(body);
    // A call's id holds its place in the script, since runtimes merge and reorder messages.
    const placed = results.map(({ id, text }) => ({ text, place: id.split("_").slice(1, 3).map(Number) }))
      .sort((a, b) => a.place[0] - b.place[0] || a.place[1] - b.place[1]);
    const turn = (placed.at(-1)?.place[0] ?? -1) + 1;
    const request = { ...said, model: body.model, results: placed.map(({ text }) => text), turn, body, headers };
    const serial = this.requests.push(request);

    let step = this.script[Math.min(turn, this.script.length - 1)];
    while (typeof step === "function") step = await step(request);
    if (step instanceof Response) return step;
    if ("hang" in step) return await this.#closing.promise.then(() => new Response(null, { status: 503 }));
    if ("httpError" in step) {
      const error = { type: "api_error", message: step.message ?? "The scripted model failed" };
      return Response.json({ type: "error", error }, { status: step.httpError });
    }
    const calls = "answer" in step ? [] : [step].flat().map((call, index): ToolUse => {
      const [name, input] = toolUse(pathname.split("/")[1], call, request);
      return { id: `call_${turn}_${index}_${serial}`, name, input };
    });
    const { answer: text = null, cutOff, isFiltered } = step;
    return protocol.reply(body, { id: `reply_${serial}`, text, cutOff, isFiltered, calls, tokens: TOKENS_PER_REPLY });
  }

  async [Symbol.asyncDispose]() {
    this.#closing.resolve(null);
    await this.#server.shutdown();
  }
}

/** Each program's tools. The first part of the request's path says which program is asking. */
const DIALECTS = {
  builtin: {
    shell: (call) => ["shell", { command: call.shell }],
    read: (call) => ["read", { path: call.read }],
    grep: (call) => ["grep", { pattern: call.grep, path: call.path }],
    glob: (call) => ["glob", { pattern: call.glob, path: call.path }],
    write: (call) => ["write", { path: call.write, content: call.content }],
    edit: (call) => [
      "edit",
      { path: call.edit, revision: revisionOf(Deno.readFileSync(call.edit)), old_text: call.from, new_text: call.to },
    ],
    subagent: (call) => ["task", { prompt: call.subagent }],
  },
  claude: {
    shell: (call) => ["Bash", { command: call.shell }],
    read: (call) => ["Read", { file_path: call.read }],
    grep: (call) => ["Grep", { pattern: call.grep, path: call.path, output_mode: "content" }],
    glob: (call) => ["Glob", { pattern: call.glob, path: call.path }],
    write: (call) => ["Write", { file_path: call.write, content: call.content }],
    edit: (call) => ["Edit", { file_path: call.edit, old_string: call.from, new_string: call.to }],
    subagent: (call) => ["Agent", { subagent_type: "general-purpose", description: "Help", prompt: call.subagent }],
  },
  codex: CODEX_DIALECT,
  copilot: {
    shell: (call) => ["bash", { command: call.shell, description: "Run" }],
    read: (call) => ["view", { path: call.read }],
    grep: (call) => ["grep", { pattern: call.grep, paths: call.path, output_mode: "content" }],
    glob: (call) => ["glob", { pattern: call.glob, paths: call.path }],
    write: (call) => ["create", { path: call.write, file_text: call.content }],
    edit: (call) => ["edit", { path: call.edit, old_str: call.from, new_str: call.to }],
    subagent: (call) => [
      "task",
      { agent_type: "general-purpose", name: "help", description: "Help", prompt: call.subagent },
    ],
  },
  opencode1: {
    shell: (call) => ["bash", { command: call.shell, description: "Run" }],
    read: (call) => ["read", { filePath: call.read }],
    grep: (call) => ["grep", { pattern: call.grep, path: call.path }],
    glob: (call) => ["glob", { pattern: call.glob, path: call.path }],
    write: (call) => ["write", { filePath: call.write, content: call.content }],
    edit: (call) => ["edit", { filePath: call.edit, oldString: call.from, newString: call.to }],
    subagent: (call) => ["task", { subagent_type: "general", description: "Help", prompt: call.subagent }],
  },
  opencode2: {
    shell: (call) => ["shell", { command: call.shell }],
    read: (call) => ["read", { path: call.read }],
    grep: (call) => ["grep", { pattern: call.grep, path: call.path }],
    glob: (call) => ["glob", { pattern: call.glob, path: call.path }],
    write: (call) => ["write", { path: call.write, content: call.content }],
    edit: (call) => ["edit", { path: call.edit, oldString: call.from, newString: call.to }],
    subagent: (call) => ["subagent", { agent: "general", description: "Help", prompt: call.subagent }],
  },
};

function toolUse(program, call, request) {
  if ("tool" in call) return [call.tool, call.input];
  const kind = Object.keys(DIALECTS[program]).find((name) => name in call);
  return DIALECTS[program][kind](call, request);
}
