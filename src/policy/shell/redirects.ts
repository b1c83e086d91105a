import type { HereDoc, Redirect, Redirection } from "unbash";
import { denySyntax } from "../denial.ts";
import { checkRead, checkWrite } from "../paths.ts";
import { ANY, isKnown } from "../unknown.ts";
import type { Context, ShellState } from "./context.ts";
import { expandParts, expandText, expandWords } from "./words.ts";

export interface Streams {
  stdin: string;
  /** False once output is sent elsewhere or mixed with errors, so that nothing is known of what it prints. */
  keepsOutput: boolean;
}

export function checkRedirects(redirects: readonly Redirection[], state: ShellState, context: Context): Streams {
  const inputs: string[] = [];
  let keepsOutput = true;
  for (const redirect of redirects) {
    if (redirect.descriptor?.type === "FileDescriptorVariable") denySyntax("a named file descriptor");
    const descriptor = redirect.descriptor?.value;
    if (redirect.operator.startsWith("<") && redirect.operator !== "<>") {
      // A file opened for reading as descriptor 1 could be opened again, for writing, as /dev/stdout.
      if (descriptor || redirect.operator === "<&") denySyntax("input on another descriptor");
      inputs.push(inputOf(redirect, state, context));
    } else if (redirect.type === "Redirect") {
      checkOutput(redirect, descriptor ?? 1, state, context);
      keepsOutput &&= descriptor === 2 && redirect.target?.text === "/dev/null";
    }
  }
  // zsh joins several inputs where Bash takes the last.
  const [input = context.stdin, ...others] = inputs;
  return { stdin: others.length > 0 || (inputs.length > 0 && context.stdin !== "") ? ANY : input, keepsOutput };
}

function checkOutput(redirect: Redirect, descriptor: number, state: ShellState, context: Context): void {
  if (descriptor !== 1 && descriptor !== 2) denySyntax("output on another descriptor");
  if (context.posix && redirect.operator.startsWith("&")) denySyntax("`&>` under sh");
  if (redirect.operator === "<>") denySyntax("`<>`");
  for (const target of targetsOf(redirect, state, context)) {
    if (redirect.operator !== ">&") checkWrite(state, target);
    else if (!["1", "2", "/dev/null"].includes(target)) denySyntax("`>&` to anything but 1 or 2");
  }
}

function targetsOf(redirect: Redirect, state: ShellState, context: Context): string[] {
  return expandWords([redirect.target ?? denySyntax("a redirection without a target")], state, context).flat();
}

function inputOf(redirect: Redirection, state: ShellState, context: Context): string {
  if (redirect.type === "Redirect") {
    for (const target of targetsOf(redirect, state, context)) checkRead(state, target);
    return ANY;
  }
  if (redirect.type === "HereDoc") return hereDocumentOf(redirect, state, context);
  const text = expandText(redirect.target ?? denySyntax("an empty here-string"), state, context);
  return isKnown(text) ? `${text}\n` : ANY;
}

function hereDocumentOf({ body, closing, delimiter, operator }: HereDoc, state: ShellState, context: Context): string {
  if (!closing || !delimiter) denySyntax("a here-document without its closing line");
  // Shells disagree on whether `EOF)`, or a delimiter broken over two lines, ends the document.
  const mayEndEarly = body.text.split("\n").some((line) =>
    (line.trimStart().startsWith(delimiter.value) && line.includes(")")) || (!delimiter.quoted && line.endsWith("\\"))
  );
  if (mayEndEarly) denySyntax("a here-document whose end is unclear");
  if (!delimiter.quoted && !body.parts && /`|\$[({]/.test(body.text.replace(/\\./g, ""))) {
    denySyntax("this here-document");
  }
  const plain = delimiter.quoted ? body.text : body.text.replace(/\\([$`\\])/g, "$1");
  const text = body.parts && !delimiter.quoted ? expandParts(body.parts, state, context) : plain;
  if (!isKnown(text)) return ANY;
  return operator === "<<-" ? text.replace(/^\t+/gm, "") : text;
}
