import {
  Editor,
  isKeyRelease,
  matchesKey,
  ProcessTerminal,
  ScrollView,
  Text,
  truncateToWidth,
  TuiAltScreen,
  VStack,
} from "@earendil-works/pi-tui";
import type { ModelMessage } from "ai";
import { collapseHome } from "../../platform/paths.ts";
import { printable } from "../../platform/printable.ts";
import { runTurn } from "../run_turn.ts";
import type { Session } from "../session.ts";
import type { TurnEvent } from "../turn.ts";
import { ConversationView } from "./conversation_view.ts";
import { editorTheme, type Paint } from "./theme.ts";

const HINTS = {
  idle: "Enter sends · PgUp/PgDn scroll · Ctrl-C exits",
  working: "Working… Ctrl-C cancels",
  cancelling: "Cancelling…",
};

export interface ScreenOptions {
  paint: Paint;
  firstPrompt?: string;
  /** A conversation to carry on. Without it every turn starts afresh. */
  messages?: ModelMessage[];
  afterTurn?(): void;
  /** Closes the screen, once the running turn has cleaned up. */
  signal: AbortSignal;
}

/** Takes over the terminal until the user leaves, and gives it back as it was however this ends. */
export async function runScreen(session: Session, options: ScreenOptions): Promise<void> {
  const { paint, messages, signal } = options;
  const screen = new TuiAltScreen(new ProcessTerminal(), false, undefined, {
    scrollToEndIndicator: () => paint("bold", " ↓ Ctrl-End "),
  });
  const view = new ConversationView(paint);
  const editor = new Editor(screen, editorTheme(paint), { paddingX: 1 });
  let hint = "";
  // One line at any width, so that it never crowds out the prompt.
  const status = { render: (width: number) => [truncateToWidth(` ${paint("dim", hint)}`, width)], invalidate() {} };
  view.addChild(new Text(heading(session, paint), 1, 0));
  for (const event of eventsOf(messages ?? [])) view.show(event);
  screen.setLayoutRoot(
    new VStack([
      { component: new ScrollView(view, { follow: "end", primary: true }), basis: 0, grow: 1, minSize: 1 },
      { component: new VStack([editor, status]), basis: "auto", shrink: 1, minSize: 1 },
    ]),
  );

  const left = Promise.withResolvers<void>();
  let cancel: AbortController | null = null;
  let running = Promise.resolve();
  const enter = (state: keyof typeof HINTS): void => {
    hint = HINTS[state];
    editor.disableSubmit = state !== "idle";
    screen.requestRender();
  };
  const onEvent = (event: TurnEvent): void => {
    view.show(event);
    screen.requestRender();
  };
  const work = async (prompt: string): Promise<void> => {
    cancel = new AbortController();
    editor.addToHistory(prompt);
    screen.scrollToBottom();
    enter("working");
    const stop = AbortSignal.any([cancel.signal, signal]);
    await runTurn(session, { prompt, messages, signal: stop, onEvent });
    options.afterTurn?.();
    cancel = null;
    enter("idle");
  };
  editor.onSubmit = (prompt) => {
    if (prompt.trim()) running = work(prompt).catch(left.reject);
  };
  screen.addInputListener((key) => {
    const leaves = matchesKey(key, "ctrl+d") && !cancel && !editor.getText();
    if (isKeyRelease(key) || !(leaves || matchesKey(key, "ctrl+c"))) return undefined;
    if (cancel) {
      cancel.abort();
      enter("cancelling");
    } else left.resolve();
    return { consume: true };
  });
  signal.addEventListener("abort", () => left.resolve());

  // An error that nothing catches ends the process without reaching the `finally` below.
  const restore = (): void => screen.stop();
  addEventListener("unload", restore);
  try {
    screen.setFocus(editor);
    enter("idle");
    screen.start();
    editor.onSubmit(options.firstPrompt ?? "");
    await left.promise;
    await running;
    // What is left on the terminal afterwards is the history alone.
    screen.setLayoutRoot(view);
  } finally {
    removeEventListener("unload", restore);
    restore();
  }
}

function heading({ endpoint, scope, tools, host }: Session, paint: Paint): string {
  const access = tools.some(({ kind }) => kind === "edit") ? "can edit files" : "read-only";
  const facts = [`${endpoint.model} on ${endpoint.label}`, collapseHome(scope.cwd, host.env), access];
  return `${paint("bold", "PABLO")} ${paint("dim", printable(facts.join(" · ")))}`;
}

/** A resumed session shows the answer that it ended on. */
function eventsOf(messages: ModelMessage[]): TurnEvent[] {
  const content = messages.findLast(({ role }) => role === "assistant")?.content;
  if (!Array.isArray(content)) return [];
  return content.flatMap((part) => part.type === "text" ? [{ type: "text", delta: part.text }] : []);
}
