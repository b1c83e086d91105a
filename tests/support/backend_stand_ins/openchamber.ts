import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { PABLO } from "../sandbox.ts";
import { printJson, serveProgram } from "../tracker_stand_ins/serve_program.ts";
import { strictFlags } from "./strict_flags.ts";

/** OpenChamber's command as its source describes it. `engine` runs the sessions: see `openCodeSessions`. */
export function startOpenChamber(box, engine) {
  const chamber = {
    isDown: false,
    /** `undispatched`, `rejected`, `late` (the command gives up, the prompt arrives), or `crash` (then it is down). */
    sendFault: null,
    sessions: [],
  };
  const ok = (fields) => printJson({ status: "ok", ...fields });
  const refuse = (message, code = 1) => ({ ...printJson({ status: "error", error: { message } }), code });
  const addressed = (args, more = {}) => {
    const flags = strictFlags(args, { ...more, required: ["session", "dir", ...more.required ?? []] });
    const session = chamber.sessions.find(({ id, directory }) => id === flags.session && directory === flags.dir);
    assert.ok(session, "no such session in that folder");
    return { flags, session };
  };
  const stateOf = ({ id, directory, status }) => ({ sessionId: id, directory, sessionStatus: { type: status } });
  const deliver = (session, flags) => {
    const message = (role, text) => ({ id: crypto.randomUUID(), role, text, createdAt: 1, completedAt: 2 });
    session.messages.push(message("user", flags.prompt));
    session.status = "busy";
    session.work = engine.prompt(session, flags).catch(() => []).then((texts) => {
      session.messages.push(message("assistant", texts.at(-1) ?? ""));
      session.status = "idle";
    });
  };
  const commands = {
    async create(args) {
      const { dir: directory, title } = strictFlags(args, { required: ["dir", "title"] });
      const id = await engine.create(directory);
      chamber.sessions.push({ id, directory, title, status: "idle", messages: [] });
      return ok({ sessionId: id, directory, title, promptDispatched: false });
    },
    send(args) {
      const { flags, session } = addressed(args, { required: ["prompt", "agent", "model"] });
      if (chamber.sendFault === "rejected") return refuse(`Unknown agent ${flags.agent}`, 2);
      if (chamber.sendFault === "undispatched") return ok({ promptDispatched: false, promptError: "It was not sent" });
      deliver(session, flags);
      chamber.isDown = chamber.sendFault === "crash";
      return chamber.sendFault ? refuse("Request timed out") : ok({ agent: flags.agent, promptDispatched: true });
    },
    async messages(args) {
      const { flags, session } = addressed(args, { optional: ["timeout"], switches: ["wait", "last-assistant"] });
      if (flags.wait) await session.work;
      const replies = session.messages.filter(({ role }) => role === "assistant");
      return ok({ ...stateOf(session), messages: flags["last-assistant"] ? replies.slice(-1) : session.messages });
    },
    status: (args) => ok(stateOf(addressed(args).session)),
    list(args) {
      const flags = strictFlags(args, { required: ["dir", "limit"], switches: ["with-status"] });
      const sessions = chamber.sessions.filter(({ directory }) => directory === flags.dir)
        .map(({ id, title, status }) => ({ id, title, status: flags["with-status"] && { type: status } }));
      return ok({ sessions });
    },
  };
  chamber.calls = serveProgram(box, "openchamber", ([noun, verb, ...args]) => {
    if (noun === "--version") return { stdout: "1.19.0\n" };
    const command = noun === "session" ? commands[verb] : undefined;
    return command && (chamber.isDown ? refuse("No running OpenChamber server was found") : command(args));
  });
  box.defer(() => engine.close?.());
  return chamber;
}

/** The part of an install that a shared OpenCode server relies on. */
export async function installForSharedServer(box) {
  await box.pabloOk(["system:generate-agents"]);
  const links = ["agents/pablo-task-analyst.md", "plugins/pablo-guard.js"]
    .map((file) => [box.data("runtime/opencode", file), join(box.home, ".config/opencode", file)]);
  for (const [target, path] of [...links, [PABLO, join(box.home, ".local/bin/pablo")]]) {
    Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.symlinkSync(target, path);
  }
}
