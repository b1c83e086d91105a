import * as z from "zod";
import { ACTIONS, EFFECTS, type Rule } from "../policy/rule.ts";

export function fields<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, { error: `expected the keys ${Object.keys(shape).join(", ")}` });
}

export function oneOf<const Values extends readonly string[]>(values: Values): z.ZodType<Values[number]> {
  return z.enum(values, { error: `expected one of ${values.join(", ")}` });
}

export const LINE = z.string({ error: "expected text" }).trim().regex(/^\P{Cc}+$/u, {
  error: "expected one line of text",
});

/** Runtimes show a description on one line, however the template wraps it. */
const DESCRIPTION = z.string({ error: "expected text" }).transform((text) => text.replace(/\s+/g, " ")).pipe(LINE);

/** The guard matches words joined by single spaces. With any other gap, a deny would look right and never apply. */
const ODD_SPACING = /[^\S ]|\p{Cf}| {2}/u;

const RULE: z.ZodType<Rule> = fields({ action: oneOf(ACTIONS), resource: LINE, effect: oneOf(EFFECTS) }).refine(
  ({ action, resource }) => action !== "shell" || !ODD_SPACING.test(resource),
  { path: ["resource"], error: "expected single plain spaces between words, and no invisible characters" },
);
const RULES = z.array(RULE, { error: "expected a list of { action, resource, effect }" });
const STEPS = { error: "expected a whole number, 1 or more" };

export const PROFILE = fields({ permissions: RULES });

export const AGENT_FRONTMATTER = fields({
  description: DESCRIPTION,
  steps: z.int(STEPS).min(1, STEPS).nullable().default(null),
  permissions: RULES,
});

export const COMMAND_FRONTMATTER = fields({
  "description": DESCRIPTION,
  "argument-hint": LINE.nullable().default(null),
  "context": z.array(
    // Runtimes put the command between backticks.
    fields({ label: LINE, command: LINE.regex(/^[^`]*$/, { error: "write $(…) instead of backticks" }) }),
    { error: "expected a list of { label, command }" },
  ).default([]),
  "permissions": RULES,
});

export const SKILL_FRONTMATTER = fields({ description: DESCRIPTION });
