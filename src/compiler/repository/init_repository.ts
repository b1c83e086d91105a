import { join } from "node:path";
import { writeFileAtomically } from "../../platform/atomic_file.ts";
import { PabloError } from "../../platform/errors.ts";
import { listFolder, pathExists, realPath } from "../../platform/files.ts";
import { TARGET_NAMES } from "../../runtimes/registry.ts";
import { settingsText } from "./settings.ts";
import { isInRepository, SETTINGS_FILE, SOURCES_FOLDER } from "./top.ts";

const AGENTS_FOLDER = `${SOURCES_FOLDER}/agents`;

const EXAMPLE = `---
description: Reviews code and reports what it finds. Read-only.
# The last rule that matches decides, and what no rule allows is denied.
permissions:
  - { action: read, resource: "*", effect: allow }
  - { action: grep, resource: "*", effect: allow }
  - { action: glob, resource: "*", effect: allow }
---

You review code. Read the files that you are asked about, and the code that calls them.
Report each fault with its file and line, the most serious first, and say how to mend it.
`;

/** Writes `compile.yaml` and, where there is no agent yet, an example. Returns their paths, and replaces nothing. */
export function initRepository(top: string): string[] {
  if (!isInRepository(realPath(join(top, AGENTS_FOLDER)), top)) {
    throw new PabloError(`Cannot write to "${AGENTS_FOLDER}": a link leads out of the repository`, {
      hint: "Remove the link.",
    });
  }
  if (pathExists(join(top, SETTINGS_FILE))) return [];
  const files = new Map([[SETTINGS_FILE, settingsText(TARGET_NAMES)]]);
  if (listFolder(join(top, AGENTS_FOLDER)).length === 0) files.set(`${AGENTS_FOLDER}/reviewer.md`, EXAMPLE);
  for (const [path, text] of files) writeFileAtomically(join(top, path), text);
  return [...files.keys()];
}
