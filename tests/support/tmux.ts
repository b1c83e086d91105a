import { join } from "node:path";
import { shellQuote } from "../../src/platform/shell_quote.ts";
import { eventually } from "./sandbox.ts";

const PRESS_AGAIN_MS = 10_000;

let started = 0;

/**
 * Runs a program in a real terminal: a tmux server of its own, whose socket is in the sandbox and which ends with it.
 * Declare the test with `needs("tmux")`.
 */
export async function openTerminal(box, argv, { cwd = box.root, env = {}, columns = 100, rows = 40 } = {}) {
  box.useTool("tmux");
  const name = `tmux-${++started}`;
  // Relative to the sandbox, because a socket's path is limited to about 100 bytes.
  const command = [join(box.bin, "tmux"), "-u", "-f", "/dev/null", "-S", name];
  const tmux = (...args) => box.succeed([...command, ...args], { env });
  const exitFile = join(box.root, `${name}.exit`);
  // The shell outlives the program, and Ctrl-C, so that the last screen can still be read.
  const script = `trap : INT; ${shellQuote(...argv)}; echo $? >${shellQuote(exitFile)}; exec cat >/dev/null`;
  await tmux("new-session", "-d", "-x", String(columns), "-y", String(rows), "-c", cwd, "/bin/sh", "-c", script);
  box.defer(() => box.run([...command, "kill-server"]));

  /** The text on the screen. With `history`, also what scrolled away; with `colours`, the escape codes too. */
  const screen = ({ history = false, colours = false } = {}) =>
    tmux("capture-pane", "-p", ...(history ? ["-J", "-S", "-"] : []), ...(colours ? ["-e"] : []));

  async function waitUntil(what, check) {
    try {
      return await eventually(what, check);
    } catch (error) {
      throw new Error(`${error.message}. The screen:\n${await screen()}`);
    }
  }

  return {
    screen,
    /** Waits until the screen shows this text or pattern, and returns the screen. */
    waitFor: (expected) =>
      waitUntil(`${expected} on the screen`, async () => {
        const text = await screen();
        return (typeof expected === "string" ? text.includes(expected) : expected.test(text)) && text;
      }),
    /** Types text as it is. It goes as bytes, since tmux would take a final ";" for the end of a command. */
    type: (text) => tmux("send-keys", "-H", ...[...new TextEncoder().encode(text)].map((byte) => byte.toString(16))),
    /** Presses keys by their tmux names: `Enter`, `Down`, `Escape`, `C-c`. */
    press: (...keys) => tmux("send-keys", ...keys),
    /** Presses Enter until the screen shows this text, for a program that draws before it listens. */
    async confirm(expected) {
      let pressedAt = 0;
      await waitUntil(`${expected} on the screen`, async () => {
        if ((await screen()).includes(expected)) return true;
        if (Date.now() - pressedAt < PRESS_AGAIN_MS) return false;
        pressedAt = Date.now();
        await tmux("send-keys", "Enter");
      });
    },
    /** Closes the terminal under the program. */
    close: () => tmux("kill-server"),
    resize: (width, height) => tmux("resize-window", "-x", String(width), "-y", String(height)),
    /** Waits for the program to end. */
    async exitCode() {
      return Number(await waitUntil("the program to end", () => Deno.readTextFile(exitFile).catch(() => "")));
    },
  };
}
