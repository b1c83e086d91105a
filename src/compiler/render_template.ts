import Handlebars from "handlebars";
import { messageOf } from "../platform/errors.ts";
import { normaliseText } from "../platform/files.ts";
import { TRACKER_NAMES, type TrackerName } from "../trackers/tracker_name.ts";
import { type Origin, type RenderedLine, templateError, type TemplateFile, type Templates } from "./template_file.ts";

export interface RenderInput {
  templates: Templates;
  trackers: readonly TrackerName[];
}

interface Rendering extends RenderInput {
  origins: Origin[];
  /** The files being rendered, outermost first. */
  stack: TemplateFile[];
}

/** Text is tagged with `NUL index NUL` as it goes in, so that each output line can be traced through every include. */
const TAG = "\0";
const SHARED = /^SHARED_(FRONTMATTER|BODY):([\w-]+)$/;
const CONDITIONS = ["if", "unless"];
const PLACEHOLDER_HINT = "Use SHARED_FRONTMATTER:<profile>, SHARED_BODY:<profile>, ISSUE_TRACKER_SECTION, " +
  "ISSUE_TRACKER_NAMES or #if TRACKER:<name>. For literal braces, write \\{{.";

/** Fills in a template's placeholders. Each line of the result knows the file and line that it came from. */
export function renderTemplate(file: TemplateFile, input: RenderInput): RenderedLine[] {
  const origins: Origin[] = [];
  let current: Origin = { file, line: 1 };
  return renderTagged(file, { ...input, origins, stack: [] }).split("\n").map((line) => {
    let text = "";
    let origin: Origin | undefined;
    line.split(TAG).forEach((part, index) => {
      if (index % 2 === 1) current = origins[Number(part)] ?? current;
      else {
        text += part;
        if (part.trim()) origin ??= current;
      }
    });
    return { text, origin: origin ?? current };
  });
}

function renderTagged(file: TemplateFile, outer: Rendering): string {
  const rendering = { ...outer, stack: [...outer.stack, file] };
  const program = parse(file);
  const values: Record<string, string | boolean> = {};

  const prepare = (block: hbs.AST.Program | undefined): void => {
    for (const statement of block?.body ?? []) {
      const origin = { file, line: statement.loc.start.line };
      if (isContent(statement)) tagLines(statement, origin, rendering.origins);
      else if (isPlaceholder(statement)) {
        const name = nameOf(statement.path);
        values[name] = placeholderValue(name, origin, rendering);
      } else if (isCondition(statement)) {
        const name = nameOf(statement.params[0]);
        values[name] = conditionValue(name, origin, rendering.trackers);
        prepare(statement.program);
        prepare(statement.inverse);
      } else if (statement.type !== "CommentStatement") {
        throw templateError(origin, "this is neither a placeholder nor an #if or #unless block", PLACEHOLDER_HINT);
      }
    }
  };
  // Names are looked up here because Handlebars, even when strict, lets an unknown one pass in a condition.
  prepare(program);
  return Handlebars.compile(program, { strict: true, noEscape: true })(values);
}

function parse(file: TemplateFile): hbs.AST.Program {
  const text = normaliseText(file.text);
  const garbled = text.split("\n").findIndex((line) => line.includes(TAG) || line.includes("\uFFFD"));
  if (garbled >= 0) throw templateError({ file, line: garbled + 1 }, "this is not UTF-8 text", "Save it as UTF-8.");
  try {
    return Handlebars.parse(text.trimEnd());
  } catch (error) {
    const { line, cause } = syntaxProblem(messageOf(error), text.split("\n"));
    throw templateError({ file, line }, cause, PLACEHOLDER_HINT);
  }
}

function syntaxProblem(message: string, lines: readonly string[]): { line: number; cause: string } {
  const explained = /^(.*) - (\d+):\d+$/.exec(message);
  if (explained?.[1]) return { line: Number(explained[2]), cause: explained[1] };
  const cause = "a placeholder or block is malformed or not closed";
  const reported = Number(/ on line (\d+)/.exec(message)?.[1]);
  if (lines[reported - 1]?.includes("{{") && !message.endsWith("'EOF'")) return { line: reported, cause };
  // Handlebars names the line where it gave up. What was left open begins where the text stops being valid.
  return { line: lines.findLastIndex((_, count) => parses(lines.slice(0, count).join("\n"))) + 1, cause };
}

function parses(text: string): boolean {
  try {
    Handlebars.parse(text);
    return true;
  } catch {
    return false;
  }
}

function tagLines(content: hbs.AST.ContentStatement, { file, line }: Origin, origins: Origin[]): void {
  // Handlebars has already dropped the line break after a block's tag from `value`, but not from `original`.
  const original = String(content.original);
  const first = line + original.slice(0, original.indexOf(content.value)).split("\n").length - 1;
  content.value = content.value.split("\n")
    .map((text, index) => `${TAG}${origins.push({ file, line: first + index }) - 1}${TAG}${text}`).join("\n");
}

function placeholderValue(name: string, origin: Origin, rendering: Rendering): string {
  const { trackers } = rendering;
  if (name === "ISSUE_TRACKER_NAMES") {
    return trackers.map((tracker) => trackerTitle(tracker, rendering)).join(", ").replace(/, (?=[^,]*$)/, " or ");
  }
  if (name === "ISSUE_TRACKER_SECTION") {
    return trackers.map((tracker) => include(`trackers/${tracker}.md`, origin, rendering)).join("\n\n");
  }
  const [, kind, profile] = SHARED.exec(name) ?? [];
  if (!kind) throw templateError(origin, `unknown placeholder "{{${name}}}"`, PLACEHOLDER_HINT);
  return include(`agents/shared/${profile}.${kind.toLowerCase()}.md`, origin, rendering);
}

/** A tracker is called what the heading of its section calls it. */
function trackerTitle(tracker: TrackerName, { templates }: Rendering): string {
  const section = normaliseText(templates.get(`trackers/${tracker}.md`)?.text ?? "");
  return /^#+ +([\p{L}\d][\p{L}\d ]*?) *$/mu.exec(section)?.[1] ?? tracker;
}

function conditionValue(name: string, origin: Origin, trackers: readonly TrackerName[]): boolean {
  const tracker = TRACKER_NAMES.find((tracker) => name === `TRACKER:${tracker}`);
  if (tracker) return trackers.includes(tracker);
  const known = TRACKER_NAMES.map((tracker) => `TRACKER:${tracker}`).join(", ");
  throw templateError(origin, `unknown condition "${name}"`, `Choose from ${known}.`);
}

function include(name: string, origin: Origin, rendering: Rendering): string {
  const file = rendering.templates.get(name);
  if (!file) {
    const shared = [...rendering.templates.keys()].filter((known) => known.startsWith("agents/shared/"));
    throw templateError(origin, `there is no "${name}" to include`, `The shared parts are ${shared.join(", ")}.`);
  }
  if (rendering.stack.includes(file)) throw templateError(origin, `"${name}" ends up including itself`);
  return renderTagged(file, rendering);
}

function isContent(node: hbs.AST.Node): node is hbs.AST.ContentStatement {
  return node.type === "ContentStatement";
}

function isPlaceholder(node: hbs.AST.Node): node is hbs.AST.MustacheStatement {
  const { type, params, hash } = node as hbs.AST.MustacheStatement;
  return type === "MustacheStatement" && params.length === 0 && !hash;
}

function isCondition(node: hbs.AST.Node): node is hbs.AST.BlockStatement {
  const { type, path, params } = node as hbs.AST.BlockStatement;
  return type === "BlockStatement" && CONDITIONS.includes(nameOf(path)) && params.length === 1 &&
    params[0]?.type === "PathExpression";
}

function nameOf(node: hbs.AST.Node | undefined): string {
  return node && "original" in node ? String(node.original) : "";
}
