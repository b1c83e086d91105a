import { messageOf, PabloError } from "../../platform/errors.ts";
import { COMPILED_FOLDER } from "../../runtimes/shared/guard_contract.ts";
import { SHARED_ENTRY_MARK, type SharedList } from "../../runtimes/target.ts";
import type { PlannedFile } from "../plan_folder.ts";
import { collisions, type Compilation, type OutputFile, sameContent } from "./compile_sources.ts";
import { type FoundOutput, outputFinder } from "./find_output.ts";
import {
  asText,
  checkoutDigest,
  MANIFEST_FILE,
  manifestText,
  readManifest,
  type RepositoryManifest,
} from "./manifest.ts";
import { problemsOf, type SourceProblem } from "./problem.ts";
import { isExecutable, LITTER } from "./read_sources.ts";

export interface RepositoryPlan {
  /** The manifest comes last, so that it is written last. */
  files: PlannedFile[];
  problems: SourceProblem[];
}

type Wanted = Pick<OutputFile, "path" | "content" | "executable">;

/** Compares the repository with what it should hold. */
export async function planRepository(top: string, compilation: Compilation): Promise<RepositoryPlan> {
  const plan: RepositoryPlan = { files: [], problems: [] };
  const attempt = async (path: string, work: () => Promise<void> | void): Promise<void> => {
    try {
      await work();
    } catch (error) {
      plan.problems.push(...problemsOf(error, path));
    }
  };
  const find = outputFinder(top);
  const next: RepositoryManifest = { files: {}, imported: {}, shared: {} };
  const before = readManifest(top);

  const places = new Map<string, string>();
  const taken = new Set<string>();
  await Promise.all(compilation.files.map((file) =>
    attempt(file.path, () => {
      const found = find(file.path);
      places.set(file.path, found.real);
      const planned = compare(file, found);
      // Through a link, two outputs can be one file.
      if (!taken.has(found.real)) plan.files.push(planned);
      taken.add(found.real);
      next.files[file.path] = checkoutDigest(file.content);
      if (planned.found !== planned.wanted) planned.author = authorOf(file, found, before);
    })
  ));
  const distinct = [...new Map(compilation.files.map((file) => [file.path, file])).values()];
  plan.problems.push(...collisions(distinct, ({ path }) => places.get(path) ?? path));

  const written = new Set(compilation.files.map(({ path }) => path.split("/")[0]));
  for (const [path, digest] of Object.entries({ ...before?.files, ...before?.imported })) {
    if (places.has(path) || path === MANIFEST_FILE) continue;
    if (path.split("/").some((name) => LITTER.test(name))) continue;
    // A file that was imported from a program which is not a target stays, since no output replaces it.
    if (before?.imported[path] && !written.has(path.split("/")[0])) next.imported[path] = digest;
    else {
      await attempt(path, () => {
        const { real, content } = find(path);
        if (content === null || taken.has(real)) return;
        taken.add(real);
        plan.files.push({
          path,
          wanted: null,
          found: content,
          author: checkoutDigest(content) === digest ? "pablo" : "edited",
        });
      });
    }
  }

  const lists = Map.groupBy(compilation.sharedLists.filter(({ entries }) => entries.length > 0), ({ path }) => path);
  for (const path of new Set([...lists.keys(), ...Object.keys(before?.shared ?? {})])) {
    await attempt(path, async () => {
      const { file, footprint } = await planShared(path, find(path), lists.get(path) ?? [], before);
      if (file.wanted !== null || file.found !== null) plan.files.push(file);
      if (lists.has(path)) next.shared[path] = footprint;
    });
  }

  plan.files.sort((a, b) => (a.path < b.path ? -1 : 1));
  await attempt(MANIFEST_FILE, () => {
    const found = find(MANIFEST_FILE);
    const content = manifestText(next);
    // A formatter may have laid it out in its own way.
    const isSame = before !== null && manifestText(before) === content;
    plan.files.push({ path: MANIFEST_FILE, wanted: content, found: isSame ? content : found.content, author: "pablo" });
  });
  return plan;
}

function compare({ path, content, executable }: Wanted, found: FoundOutput): PlannedFile {
  // Git may have given a text other line endings in this checkout. A skill's files are copies, so they must be exact.
  const comparable = found.content && typeof content === "string"
    ? decode(found.content).replaceAll("\r\n", "\n")
    : found.content;
  // Some mounted drives show every file as executable, so the bit counts only where it was copied from a source.
  const hasMode = executable === undefined || isExecutable(found.mode) === executable;
  const isSame = comparable !== null && sameContent(comparable, content) && hasMode;
  return {
    path,
    wanted: content,
    found: isSame ? content : found.content,
    real: found.real,
    mode: executable ? 0o755 : undefined,
    author: "pablo",
  };
}

function authorOf(
  { path, source, content: wanted }: OutputFile,
  { content }: FoundOutput,
  manifest: RepositoryManifest | null,
): PlannedFile["author"] {
  if (content === null) return "pablo";
  const digests = [manifest?.files[path], manifest?.imported[path]].filter(Boolean);
  if ([...digests, checkoutDigest(wanted)].includes(checkoutDigest(content))) return "pablo";
  // The manifest may have been deleted, or come from the other side of a merge.
  const isMarked = asText(content)?.includes(`${SHARED_ENTRY_MARK}. Edit ${source},`);
  if (digests.length > 0 || isMarked || path.startsWith(`${COMPILED_FOLDER}/`)) return "edited";
  throw new PabloError(`PABLO neither wrote nor imported this file, and ${source} would replace it`, {
    hint: "Move the file away, or give the source another name.",
  });
}

async function planShared(
  path: string,
  { content, mode }: FoundOutput,
  lists: readonly SharedList[],
  before: RepositoryManifest | null,
): Promise<{ file: PlannedFile; footprint: RepositoryManifest["shared"][string] }> {
  const { withSharedLists } = await import("./shared_lists.ts");
  try {
    // Strictly, since a byte that was read as U+FFFD would be written back as that.
    const found = content && new TextDecoder("utf-8", { ignoreBOM: true, fatal: true }).decode(content);
    const { text, footprint } = withSharedLists(found, lists, before?.shared[path]);
    return {
      file: { path, wanted: text, found, mode: mode === null ? undefined : mode & 0o777, author: "pablo" },
      footprint,
    };
  } catch (error) {
    const [, cause = messageOf(error), line = 1] = /^(.*) on line (\d+)$/.exec(messageOf(error)) ?? [];
    throw new PabloError(`${path}:${line}: cannot update PABLO's entries: ${cause}`, { hint: "Repair the JSON." });
  }
}

function decode(bytes: Uint8Array): string {
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
}
