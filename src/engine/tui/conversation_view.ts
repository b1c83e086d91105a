import { Container, Markdown, Spacer, Text } from "@earendil-works/pi-tui";
import { printable } from "../../platform/printable.ts";
import { accountLine, progressLine, toolProblem } from "../progress_line.ts";
import type { TurnEvent } from "../turn.ts";
import { markdownTheme, type Paint } from "./theme.ts";

/** The history on the screen: a function of the events so far. */
export class ConversationView extends Container {
  readonly #paint: Paint;
  #reply: { text: string; view: Markdown } | null = null;
  #runningTool: Text | null = null;

  constructor(paint: Paint) {
    super();
    this.#paint = paint;
  }

  show(event: TurnEvent): void {
    const paint = this.#paint;
    if (event.type === "text") return this.#extendReply(event.delta);
    if (event.type !== "reasoning") this.#reply = null;
    if (event.type === "run_started") {
      this.addChild(new Spacer(1));
      this.#addLine(paint("bold", `› ${printable(event.prompt)}`));
    } else if (event.type === "tool_started") {
      this.#runningTool = this.#addLine(`${paint("yellow", "●")} ${printable(event.tool.title)}`);
    } else if (event.type === "tool_finished") {
      const completed = event.status === "completed";
      this.#runningTool?.setText(
        `${completed ? paint("green", "✓") : paint("red", "✗")} ${printable(event.tool.title)}`,
      );
      if (!completed) this.#addLine(paint("dim", `  ${toolProblem(event)}`));
    } else if (event.type === "context_shortened") {
      this.#addLine(paint("dim", progressLine(event) ?? ""));
    } else if (event.type === "run_finished") {
      const { result } = event;
      if (result.error) this.#addLine(paint("red", printable(result.error.message)));
      this.#addLine(paint("dim", `${result.outcome.replace("_", " ")} · ${accountLine(result)}`));
    }
  }

  #extendReply(delta: string): void {
    if (!this.#reply) {
      this.#reply = { text: "", view: new Markdown("", 1, 1, markdownTheme(this.#paint)) };
      this.addChild(this.#reply.view);
    }
    this.#reply.text += printable(delta);
    this.#reply.view.setText(this.#reply.text);
  }

  #addLine(text: string): Text {
    const line = new Text(text, 1, 0);
    this.addChild(line);
    return line;
  }
}
