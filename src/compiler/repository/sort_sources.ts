import { basename } from "node:path";
import type { Attachment, SourceKind } from "../../domain/repository_set.ts";
import { bytesOf } from "../../platform/files.ts";
import type { RepositoryFile } from "../../runtimes/target.ts";

/** The file that defines one agent, command or skill. */
export interface MainFile {
  kind: SourceKind;
  file: RepositoryFile;
  /** The name that its path gives it. */
  stem: string;
  attachments: Attachment[];
}

export interface SortedSources {
  mains: MainFile[];
  /** Profiles and prose for templates to include. */
  parts: RepositoryFile[];
  /** Why each of the other files is ignored. */
  ignored: string[];
}

const ENDING = /\.md(\.hbs|\.template)?$/i;
const SKILL_FILE = /^(\.pablo\/skills\/[^/]+\/)(.+)$/s;
export const NO_SOURCE = /^(\.|README\.md$)/;

/** Tells from its path what each file is. */
export function sortSources(files: readonly RepositoryFile[]): SortedSources {
  const sorted: SortedSources = { mains: [], parts: [], ignored: [] };
  const ignore = ({ path }: RepositoryFile, reason: string): void => {
    if (!NO_SOURCE.test(basename(path))) sorted.ignored.push(`"${path}" is ignored: ${reason}`);
  };
  for (const [folder, group] of Map.groupBy(files, ({ path }) => SKILL_FILE.exec(path)?.[1])) {
    if (folder !== undefined) {
      const main = ["SKILL.md", "SKILL.md.hbs", "SKILL.md.template"]
        .flatMap((name) => group.filter(({ path }) => path === folder + name))[0];
      if (!main) sorted.ignored.push(`"${folder}" is ignored: it has no SKILL.md`);
      else {
        const attachments = group.filter((file) => file !== main).map((file) => attachmentOf(file, folder));
        sorted.mains.push({ kind: "skill", file: main, stem: basename(folder), attachments });
      }
      continue;
    }
    for (const file of group) {
      const { path } = file;
      const kind = path.startsWith(".pablo/agents/") ? "agent" : path.startsWith(".pablo/commands/") ? "command" : null;
      if (path.startsWith(".pablo/agents/shared/")) {
        if (/\.(frontmatter|body)\.md$/.test(path)) sorted.parts.push(file);
        else ignore(file, "names in that folder end in .frontmatter.md or .body.md");
      } else if (kind && ENDING.test(path) && !NO_SOURCE.test(basename(path))) {
        sorted.mains.push({ kind, file, stem: basename(path).replace(ENDING, ""), attachments: [] });
      } else if (kind) ignore(file, "names in that folder end in .md, .md.hbs or .md.template");
      else if (path.startsWith(".pablo/skills/")) ignore(file, "a skill is a folder with a SKILL.md");
    }
  }
  return sorted;
}

function attachmentOf({ path, content, executable = false }: RepositoryFile, folder: string): Attachment {
  const bytes = bytesOf(content);
  return { path: path.slice(folder.length), content: bytes, executable };
}
