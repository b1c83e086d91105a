import Handlebars from "handlebars";
import { messageOf } from "../platform/errors.ts";
import { PLACEHOLDER_HINT, type TemplateScope } from "./render_template.ts";
import { templateError, type TemplateFile } from "./template_file.ts";

const CONDITIONS = ["if", "unless"];

/** Renders a template that holds more than placeholders: conditions, comments or escapes. */
export function renderWithHandlebars(file: TemplateFile, text: string, scope: TemplateScope): string {
  const program = parse(file, text);
  const values: Record<string, string | boolean> = {};

  const prepare = (block: hbs.AST.Program | undefined): void => {
    for (const statement of block?.body ?? []) {
      const origin = { file, line: statement.loc.start.line };
      if (isContent(statement)) tagLines(statement, origin.line, scope);
      else if (isPlaceholder(statement)) {
        const name = nameOf(statement.path);
        values[name] = scope.placeholder(name, origin.line);
      } else if (isCondition(statement)) {
        const name = nameOf(statement.params[0]);
        values[name] = scope.condition(name, origin.line);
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

function parse(file: TemplateFile, text: string): hbs.AST.Program {
  try {
    return Handlebars.parse(text);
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

function tagLines(content: hbs.AST.ContentStatement, line: number, scope: TemplateScope): void {
  // Handlebars has already dropped the line break after a block's tag from `value`, but not from `original`.
  const original = String(content.original);
  const first = line + original.slice(0, original.indexOf(content.value)).split("\n").length - 1;
  content.value = scope.tagged(content.value, first);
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
