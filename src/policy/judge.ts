import { resolve } from "node:path";
import { isInside } from "../platform/files.ts";
import { type Action, decidingRule, type Rule } from "./rule.ts";
import type { Scope, ToolCall, Verdict } from "./tool_call.ts";

/** Decides whether a profile permits a tool call. */
export function judge(rules: readonly Rule[], call: ToolCall, scope: Scope): Verdict {
  const byRule = (action: Action, text: string): Verdict =>
    decidingRule(rules, action, text)?.effect === "allow"
      ? { allowed: true, reason: "A rule allows it." }
      : { allowed: false, reason: `No rule allows ${action} "${text}".` };
  if (call.action === "other") return { allowed: false, reason: `The tool "${call.tool}" is not available.` };
  if (call.action === "webfetch") return byRule("webfetch", call.url);
  if (call.action === "skill") return byRule("skill", call.name);
  if (call.action === "shell") {
    if (/^[\w ./=:-]+$/.test(call.command)) return byRule("shell", call.command);
    return { allowed: false, reason: "Only plain commands are understood." };
  }
  const roots = [scope.worktree, ...(call.action === "edit" ? [] : scope.readable)];
  const paths = call.paths.map((path) => scope.files.realPath(resolve(scope.cwd, path)));
  const outside = paths.find((path) => !roots.some((root) => isInside(path, root)));
  return outside ? { allowed: false, reason: `"${outside}" is outside the worktree.` } : byRule(call.action, "*");
}
