import { printable } from "../platform/printable.ts";

export interface NarratorOutput {
  print(line?: string): void;
  paint(style: "bold" | "dim" | "red" | "green" | "yellow" | "cyan", text: string): string;
  columns: number | null;
}

const INDENT = "   ";
const WIDEST = 100;

/** Keeps the tour's own words apart from what the programs print. */
export class Narrator {
  #chapters = 0;

  constructor(private readonly page: NarratorOutput, private readonly home: string) {}

  title(text: string): void {
    this.page.print(this.page.paint("bold", text));
  }

  chapter(title: string): void {
    this.page.print();
    this.title(`${++this.#chapters}. ${title}`);
  }

  say(text: string): void {
    for (const line of this.#wrap(text)) this.page.print(INDENT + line);
  }

  /** A command as the user would type it, then its output with the temporary folder shortened to `~`. */
  show(command: string, output: string): void {
    const { print, paint } = this.page;
    print();
    print(INDENT + paint("cyan", `$ ${command}`));
    for (const line of printable(output).replaceAll(this.home, "~").trimEnd().split("\n").filter(Boolean)) {
      for (const part of this.#wrap(line)) print(`${INDENT}${paint("dim", "│")} ${part}`);
    }
  }

  /** What to notice in the output above. */
  remark(text: string): void {
    this.page.print();
    for (const line of this.#wrap(text)) this.page.print(INDENT + this.page.paint("green", line));
  }

  #wrap(text: string): string[] {
    const width = Math.max(30, Math.min(this.page.columns ?? WIDEST, WIDEST) - INDENT.length - 3);
    return text.match(new RegExp(`.{1,${width}}(?: +|$)|\\S+ *`, "gu"))?.map((line) => line.trimEnd()) ?? [""];
  }
}
