import * as z from "zod";
import { NAME_RULE, SOURCE_NAME } from "../../domain/repository_set.ts";
import { TARGET_NAMES, type TargetName } from "../../runtimes/registry.ts";
import { AGENT_FRONTMATTER, COMMAND_FRONTMATTER, fields, LINE, PROFILE } from "../frontmatter_schemas.ts";
import { TARGET_LIST } from "./settings.ts";

const BLOCK = z.record(z.string(), z.unknown(), { error: "expected that program's own keys" }).nullish();
const BLOCKS = Object.fromEntries(TARGET_NAMES.map((name) => [name, BLOCK])) as Record<TargetName, typeof BLOCK>;

const COMMON = {
  // Unlike in PABLO's own templates its line breaks stay, since an imported file must come back as it was.
  description: z.string({ error: "expected text" }).regex(/\S/, { error: "expected text" }),
  name: z.string({ error: "expected text" }).regex(SOURCE_NAME, { error: `expected ${NAME_RULE}` }).optional(),
  permissions: PROFILE.shape.permissions.optional(),
  steps: AGENT_FRONTMATTER.shape.steps,
  model: LINE.optional(),
  targets: TARGET_LIST.optional(),
  ...BLOCKS,
};

export const SOURCE_FRONTMATTER = fields(COMMON);

export const COMMAND_SOURCE_FRONTMATTER = fields({
  ...COMMON,
  "argument-hint": COMMAND_FRONTMATTER.shape["argument-hint"],
  "context": COMMAND_FRONTMATTER.shape.context,
});

export type SourceFields = z.infer<typeof SOURCE_FRONTMATTER> & Partial<z.infer<typeof COMMAND_SOURCE_FRONTMATTER>>;
