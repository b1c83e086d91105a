import { join } from "node:path";
import { resolveEndpoint } from "../../src/engine/model/endpoint.ts";
import { runTurn } from "../../src/engine/run_turn.ts";
import { openSession } from "../../src/engine/session.ts";
import { KEY } from "../support/builtin_runtime.ts";
import { Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";

const ALLOW_ALL = ["read", "grep", "glob", "edit", "shell"].map((action) => ({
  action,
  resource: "*",
  effect: "allow",
}));

/** A workspace and a scripted model, for running the loop in this process. */
export class Harness {
  box = new Sandbox();
  model = new ScriptedModel();
  workspace = join(this.box.root, "workspace");
  events = [];

  constructor(files = {}) {
    Deno.mkdirSync(this.workspace);
    for (const [name, content] of Object.entries(files)) this.box.write(this.path(name), content);
  }

  path(name) {
    return join(this.workspace, name);
  }

  run(script, { limits = {}, envFile, signal = new AbortController().signal, messages, ...settings } = {}) {
    this.model.script = script;
    const host = this.box.host({ env: { ...this.box.env, PABLO_API_KEY: KEY } });
    const session = openSession(host, {
      endpoint: resolveEndpoint(host, { baseUrl: `${this.model.url}/builtin/v1`, model: "scripted", envFile }),
      role: "Help.",
      rules: ALLOW_ALL,
      shell: true,
      filesystem: true,
      limits: { toolTimeoutMs: 120_000, ...limits },
      ...settings,
    }, this.workspace);
    return runTurn(session, { prompt: "Go", messages, signal, onEvent: (event) => this.events.push(event) });
  }

  /** Makes the calls in one turn, and returns what the model was told. */
  async results(calls, options = {}) {
    await this.run([calls, { answer: "Done" }], options);
    return this.model.results;
  }

  async [Symbol.asyncDispose]() {
    await this.model[Symbol.asyncDispose]();
    await this.box[Symbol.asyncDispose]();
  }
}
