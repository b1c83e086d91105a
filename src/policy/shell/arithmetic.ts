import type { ArithmeticExpression } from "unbash";
import { denySyntax } from "../denial.ts";
import { isNumeric, NUMBER, shown } from "../unknown.ts";
import { type Context, nested, type ShellState } from "./context.ts";
import { assign, valueOf } from "./variables.ts";

/** The shell evaluates a variable's text as a further expression, which can run a command. Only numbers pass. */
export function checkNumeric(text: string): void {
  if (!isNumeric(text)) denySyntax(`arithmetic on ${shown(text)}, which may not be a number`);
}

export function checkArithmetic(
  expression: ArithmeticExpression | undefined,
  state: ShellState,
  context: Context,
): void {
  if (!expression) return;
  if (expression.type === "ArithmeticBinary" && expression.operator === "=") {
    checkOperand(expression.right, state, context);
    store(expression.left, state);
  } else checkOperand(expression, state, context);
}

function checkOperand(node: ArithmeticExpression, state: ShellState, context: Context): void {
  switch (node.type) {
    case "ArithmeticGroup":
      return checkOperand(node.expression, state, nested(context));
    case "ArithmeticUnary":
      checkOperand(node.operand, state, context);
      if (node.operator === "++" || node.operator === "--") store(node.operand, state);
      return;
    case "ArithmeticBinary":
      for (const side of [node.left, node.right]) checkOperand(side, state, context);
      if (/^([-+*/%&|^]|<<|>>)?=$/.test(node.operator)) store(node.left, state);
      return;
    case "ArithmeticTernary":
      return [node.test, node.consequent, node.alternate].forEach((part) => checkOperand(part, state, context));
    case "ArithmeticCommandExpansion":
      return checkNumeric(node.script ? context.walk(node.script, state, nested(context)).output : node.text);
    case "ArithmeticWord": {
      const name = node.value.match(/^\$?([A-Za-z_]\w*)$|^\$\{(\w+)\}$/)?.slice(1).find(Boolean);
      return checkNumeric(name ? valueOf(state, name) : node.value);
    }
  }
}

function store(target: ArithmeticExpression, state: ShellState): void {
  assign(state, target.type === "ArithmeticWord" ? target.value : "", NUMBER);
}
