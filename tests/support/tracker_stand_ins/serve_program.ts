import assert from "node:assert/strict";
import { join } from "node:path";
import { shellQuote } from "../../../src/platform/shell_quote.ts";

/**
 * Puts a program on PATH whose calls are answered in this process, so that it can keep state. `answer(args, call)`
 * returns `{stdout, stderr, code}`; if it throws or returns nothing, the call was unexpected and the test fails.
 * Returns the list of calls, each `{args, cwd, dbus}`.
 */
export function serveProgram(box, name, answer) {
  const calls = [];
  const unexpected = [];
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  // bash can open a socket by itself, and starts far sooner than a second Deno would.
  const client = `exec 3<>/dev/tcp/127.0.0.1/${listener.addr.port} || exit 70
printf '%s\\0' "$#" "$PWD" "$DBUS_SESSION_BUS_ADDRESS" "$@" >&3
IFS= read -rd '' code <&3 && IFS= read -rd '' complaint <&3 || exit 70
printf %s "$complaint" >&2; cat <&3; exit "$code"\n`;
  box.standIn(name, `exec bash --norc ${shellQuote(box.write(join(box.root, `${name}.bash`), client))} "$@"`);

  const serve = async (connection) => {
    const call = await readCall(connection);
    calls.push(call);
    let reply;
    try {
      reply = await answer(call.args, call) ?? assert.fail("no such command");
    } catch (error) {
      unexpected.push(`${name} ${call.args.join(" ")}: ${error.message}`);
      reply = { code: 70, stderr: `unexpected call: ${error.message}\n` };
    }
    const { code = 0, stdout = "", stderr = "" } = reply;
    await new Blob([`${code}\0${stderr}\0${stdout}`]).stream().pipeTo(connection.writable);
  };
  const serving = (async () => {
    const served = [];
    // A caller may be killed in the middle of a call.
    for await (const connection of listener) served.push(serve(connection).catch(() => {}));
    await Promise.all(served);
  })();
  box.defer(async () => {
    listener.close();
    await serving;
    assert.deepEqual(unexpected, []);
  });
  return calls;
}

async function readCall(connection) {
  const decoder = new TextDecoder();
  let text = "";
  for await (const chunk of connection.readable.values({ preventCancel: true })) {
    text += decoder.decode(chunk, { stream: true });
    const [count, cwd, dbus, ...args] = text.split("\0").slice(0, -1);
    if (dbus !== undefined && args.length === Number(count)) return { args, cwd, dbus };
  }
  connection.close();
  throw new Error("The caller hung up");
}

export function printJson(value) {
  return { stdout: `${JSON.stringify(value, null, 2)}\n` };
}
