import { parseJson } from "../../../src/platform/files.ts";
import { loginEnvironment } from "./strict_flags.ts";

/**
 * Sessions in the real OpenCode, started with the login environment alone. `create(directory)` returns an id;
 * `prompt(session, {agent, model, prompt})` resolves to the assistant's texts once the session is idle again.
 */
export function openCodeSessions(box, program) {
  const children = [];
  const spawn = (args, cwd, stdin = "null") => {
    const env = { ...loginEnvironment(box), PWD: cwd };
    const streams = { stdin, stdout: "piped", stderr: "null" };
    const child = new Deno.Command(`${box.bin}/opencode`, { args, cwd, env, clearEnv: true, ...streams }).spawn();
    const running = { child, hasExited: false };
    child.status.then(() => running.hasExited = true);
    children.push(running);
    return child;
  };
  const close = () =>
    Promise.all(children.map(({ child, hasExited }) => {
      if (!hasExited) child.kill();
      return child.status;
    }));
  return { ...(program === "opencode1" ? inServer(box, spawn) : standalone(spawn)), close };
}

/** OpenCode 2 lets the caller choose the id. */
function standalone(spawn) {
  return {
    create: () => `ses_${crypto.randomUUID().replaceAll("-", "")}`,
    async prompt({ id, directory }, { agent, model, prompt }) {
      const flags = ["--session", id, "--agent", agent, "--model", model, "--title", "Session", "--format", "json"];
      const child = spawn(["run", "--standalone", ...flags], directory, "piped");
      await new Blob([prompt]).stream().pipeTo(child.stdin);
      const events = (await new Response(child.stdout).text()).split("\n").map(parseJson);
      return events.filter((event) => event?.type === "text").map(({ part }) => part.text);
    },
  };
}

function inServer(box, spawn) {
  let address;
  const listen = async () => {
    let printed = "";
    for await (
      const text of spawn(["serve", "--port", "0"], box.home).stdout.pipeThrough(new TextDecoderStream()).values()
    ) {
      printed += text;
      const url = /http:\/\/127\.0\.0\.1:\d+/.exec(printed)?.[0];
      if (url) return url;
    }
  };
  const post = async (path, directory, body) => {
    const url = `${await (address ??= listen())}${path}?directory=${encodeURIComponent(directory)}`;
    const headers = { "content-type": "application/json" };
    return await (await fetch(url, { method: "POST", headers, body: JSON.stringify(body) })).json();
  };
  return {
    create: async (directory) => (await post("/session", directory, { title: "Session" })).id,
    async prompt({ id, directory }, { agent, model, prompt }) {
      const [providerID, modelID] = model.split("/");
      const message = { agent, model: { providerID, modelID }, parts: [{ type: "text", text: prompt }] };
      const { parts } = await post(`/session/${id}/message`, directory, message);
      return parts.filter(({ type }) => type === "text").map(({ text }) => text);
    },
  };
}
