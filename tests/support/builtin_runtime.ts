import { join } from "node:path";
import { eventually, type Sandbox } from "./sandbox.ts";

export const KEY = "sk-test-0123456789abcdef";

/** The options that point the built-in runtime at a scripted model. */
export function atModel(model) {
  return ["--base-url", `${model.url}/builtin/v1`, "--model", "scripted"];
}

/** A reply made of these chunks and no others. `{ content }` and the like stand for a chunk with that delta. */
export function streamOf(...chunks) {
  const whole = (chunk) => "choices" in chunk || "error" in chunk ? chunk : { choices: [{ index: 0, delta: chunk }] };
  const body = chunks.map((chunk) => `data: ${JSON.stringify(whole(chunk))}\n\n`).join("");
  return new Response(body, { headers: { "content-type": "text/event-stream" } });
}

/** A reply that repeats the text up to 100 MB, as fast as it is read. */
export function endlessReply(text, status = 200) {
  const piece = new TextEncoder().encode(text);
  let sent = 0;
  const pull = (stream) => (sent += piece.length) > 100e6 ? stream.close() : stream.enqueue(piece);
  return new Response(new ReadableStream({ pull }), { status, headers: { "content-type": "text/event-stream" } });
}

export function finish(reason, usage?) {
  return { choices: [{ index: 0, delta: {}, finish_reason: reason }], usage };
}

/** Puts a program on PATH, and returns the options of a policy that allows it. */
export function allowProgram(box: Sandbox, name, script) {
  box.standIn(name, script);
  const policy = `permissions:\n  - { action: shell, resource: "${name} *", effect: allow }\n`;
  return ["--policy", box.write(join(box.root, `${name}.yaml`), policy)];
}

/** The command `linger`, which ignores SIGTERM and has a child that does too. */
export function lingeringProgram(box: Sandbox) {
  const file = join(box.root, "pids");
  const options = allowProgram(box, "linger", `trap '' TERM INT\nsleep 600 &\necho $$ $! >'${file}'\nwait`);
  const pids = async () => (await Deno.readTextFile(file).catch(() => "")).match(/\d+/g) ?? [];
  return {
    options,
    started: () => eventually("the command to start", async () => (await pids()).length === 2),
    /** Zombies do not count: a container may have nothing that reaps them. */
    async survivors() {
      const { stdout } = await box.run(["ps", "-o", "stat=", "-p", (await pids()).join(",")]);
      return stdout.split("\n").filter((state) => state.trim() && !state.includes("Z")).length;
    },
  };
}
