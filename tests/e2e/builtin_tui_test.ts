import assert from "node:assert/strict";
import { join } from "node:path";
import { readText } from "../../src/platform/files.ts";
import { atModel, lingeringProgram } from "../support/builtin_runtime.ts";
import { needs, PABLO, Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";
import { openTerminal } from "../support/tmux.ts";

/** Opens PABLO between two readings of the terminal's modes: the line discipline's, and those that tmux tracks. */
async function openWatched(box, args) {
  const flags = "#{alternate_on} #{cursor_flag} #{mouse_any_flag} #{mouse_sgr_flag} #{wrap_flag}";
  const script = `modes() { stty -g; tmux display -p '${flags}'; }
modes >before; sh -c 'echo $$ >pid; exec "$@"' sh "$@"; code=$?; echo Ended; read -r _; modes >after; exit $code`;
  const terminal = await openTerminal(box, ["sh", "-c", script, "sh", PABLO, ...args], { rows: 20 });
  return {
    ...terminal,
    async endsRestored() {
      await terminal.waitFor("Ended");
      await terminal.press("Enter");
      const code = await terminal.exitCode();
      assert.match(readText(join(box.root, "before")), /\n0 1 0 0 1\n$/);
      assert.equal(readText(join(box.root, "after")), readText(join(box.root, "before")));
      return code;
    },
  };
}

Deno.test("the TUI renders tools and Markdown, scrolls, and starts each task afresh", needs("tmux"), async () => {
  const rows = Array.from({ length: 40 }, (_, index) => `- row ${index}.`).join("\n");
  await using model = new ScriptedModel([{ read: "before" }, { shell: "rm before" }], { answer: "It is **bold**." });
  await using box = new Sandbox();
  const terminal = await openWatched(box, ["tui", "First task", ...atModel(model)]);
  const screen = await terminal.waitFor("completed ·");
  assert.match(screen, /read-only.*› First task.*✓ read before.*✗ shell rm before.*It is bold\./s);

  model.script = [{ answer: rows }];
  await terminal.type("Second task");
  await terminal.press("Enter");
  assert.doesNotMatch(await terminal.waitFor(/row 39\..*Enter sends/s), /First task/);
  assert.equal(model.requests.at(-1).prompt, "Second task");
  await terminal.press("PageUp", "PageUp", "PageUp", "PageUp", "PageUp");
  await terminal.waitFor("First task");
  await terminal.press("C-End");
  await terminal.waitFor("row 39.");
  await terminal.type("\x1b[<64;5;5M".repeat(60));
  await terminal.waitFor("First task");

  await terminal.press("C-c");
  assert.equal(await terminal.endsRestored(), 0);
});

Deno.test("in the TUI, Ctrl-C cancels a task and a failure is shown; SIGTERM restores too", needs("tmux"), async () => {
  await using model = new ScriptedModel({ shell: "linger" });
  await using box = new Sandbox();
  const linger = lingeringProgram(box);
  const terminal = await openWatched(box, ["tui", "Wait", ...atModel(model), ...linger.options]);
  await linger.started();
  await terminal.press("C-c");
  await terminal.waitFor(/cancelled ·.*Enter sends/s);
  assert.equal(await linger.survivors(), 0);

  model.script = [{ httpError: 401 }];
  await terminal.type("Again");
  await terminal.press("Enter");
  await terminal.waitFor(/HTTP 401.*failed ·/s);
  Deno.kill(Number(readText(join(box.root, "pid"))), "SIGTERM");
  assert.equal(await terminal.endsRestored(), 130);
});

Deno.test("a bare pablo opens the TUI only on a terminal, with the built-in runtime", needs("tmux"), async () => {
  await using model = new ScriptedModel();
  await using box = new Sandbox();
  box.env.PABLO_BASE_URL = `${model.url}/builtin/v1`;
  await (await openTerminal(box, [PABLO])).waitFor("First steps");
  box.writeConfig({ agent_runtime: "builtin", default_model: "qwen3:8b" });
  assert.match(await box.pabloOk([]), /^Usage/);
  assert.equal((await box.pablo(["tui"])).code, 2);
  const terminal = await openTerminal(box, [PABLO]);
  await terminal.waitFor(/qwen3:8b on 127.*Enter sends/s);
  await terminal.press("C-c");
  assert.equal(await terminal.exitCode(), 0);
});
