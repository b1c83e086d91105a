import { decodeText } from "../../platform/decode_text.ts";
import { type Attachment, NAME_RULE, SOURCE_NAME, type SourceKind } from "../../domain/repository_set.ts";
import { TRACKER_NAMES } from "../../domain/tracker_name.ts";
import { bytesOf } from "../../platform/files.ts";
import type { Rule } from "../../policy/rule.ts";
import type { RepositoryFile } from "../../runtimes/target.ts";
import { BUILT_IN_PROFILES } from "../built_in_profiles.ts";
import { EMBEDDED_TEMPLATES } from "../embedded_templates.ts";
import { splitFrontmatter } from "../frontmatter.ts";
import { type HeaderParser, headerParser } from "../parse_header.ts";
import { engineFor, renderPlainText, renderTemplate } from "../render_template.ts";
import { type RenderedLine, templateError, type TemplateFile } from "../template_file.ts";
import { warnOfUnusedParts } from "../user_templates.ts";
import { problemsOf, type SourceProblem } from "./problem.ts";
import { MIB } from "./read_sources.ts";
import { type MainFile, sortSources } from "./sort_sources.ts";
import { COMMAND_SOURCE_FRONTMATTER, SOURCE_FRONTMATTER, type SourceFields } from "./source_schemas.ts";
import { SOURCES_FOLDER } from "./top.ts";

const LARGEST_SOURCE = MIB;

/** An agent, command or skill, before any target is chosen. */
export interface ParsedSource {
  kind: SourceKind;
  name: string;
  /** From the repository's top. */
  path: string;
  fields: SourceFields;
  prompt: string;
  /** Null without `permissions`. */
  rules: Rule[] | null;
  attachments: Attachment[];
  /** Where a key of the frontmatter was written, as `file:line`. */
  originOf(...keys: string[]): string;
}

export interface ParsedSources {
  /** Those without a mistake. */
  sources: ParsedSource[];
  problems: SourceProblem[];
  warnings: string[];
}

export async function parseSources(files: readonly RepositoryFile[]): Promise<ParsedSources> {
  const { mains, parts, ignored: warnings } = sortSources(files);
  const problems: SourceProblem[] = [];
  const attempt = <T>(path: string, work: () => T): T[] => {
    try {
      return [work()];
    } catch (error) {
      problems.push(...problemsOf(error, path));
      return [];
    }
  };
  const own = parts.flatMap((part) => attempt(part.path, () => decodeSource(part)));
  const texts = mains.flatMap((main) => attempt(main.file.path, () => ({ main, file: decodeSource(main.file) })));
  const includable = [...EMBEDDED_TEMPLATES.filter(({ name }) => name.endsWith(".md")), ...own];
  const templates = new Map(includable.map((file) => [file.name, file]));
  const mainTexts = texts.map(({ file }) => file);
  warnOfUnusedParts({ warn: (text) => warnings.push(text) }, own, [...includable, ...mainTexts]);

  const engine = await engineFor([...includable, ...mainTexts.filter(isTemplate)]);
  const input = { templates, trackers: TRACKER_NAMES, engine };
  const parseHeader = headerParser(({ location }) => location, new Map(BUILT_IN_PROFILES));
  const profiles = new Map<string, RenderedLine[]>();
  const taken = new Map<string, string>();
  const sources = texts.flatMap(({ main, file }) =>
    attempt(file.location, () => {
      const lines = isTemplate(file) ? renderTemplate(file, input) : renderPlainText(file, input, profiles);
      const source = parseSource(main, file, lines, parseHeader);
      const title = `${source.kind} "${source.name}"`;
      const other = taken.get(title);
      if (other) {
        throw templateError({ file, line: 1 }, `the ${title} is also defined by ${other}`, "Rename one of them.");
      }
      taken.set(title, source.path);
      return source;
    })
  );
  return { sources, problems, warnings };
}

export function decodeSource({ path, content }: RepositoryFile): TemplateFile {
  const file = { name: path.slice(SOURCES_FOLDER.length + 1), location: path, text: "" };
  const bytes = bytesOf(content);
  if (bytes.length > LARGEST_SOURCE) {
    throw templateError({ file, line: 1 }, `the file is larger than the limit of ${LARGEST_SOURCE / MIB} MiB`);
  }
  try {
    const text = decodeText(bytes, { fatal: true });
    if (!text.includes("\0")) return { ...file, text };
  } catch {
    // Reported below, with its line.
  }
  const line = decodeText(bytes).split("\n").findIndex((text) => /[\0\uFFFD]/.test(text)) + 1;
  throw templateError({ file, line }, "this is not UTF-8 text", "Save it as UTF-8.");
}

function isTemplate({ name }: TemplateFile): boolean {
  return !/\.md$/i.test(name);
}

function parseSource(
  main: MainFile,
  file: TemplateFile,
  lines: RenderedLine[],
  parseHeader: HeaderParser,
): ParsedSource {
  const { kind, stem, attachments } = main;
  const { header, body } = splitFrontmatter(file, lines);
  const schema = kind === "command" ? COMMAND_SOURCE_FRONTMATTER : SOURCE_FRONTMATTER;
  const { fields, rules, originOf } = parseHeader<SourceFields>(file, header, schema);
  const name = fields.name ?? stem;
  if (!SOURCE_NAME.test(name)) {
    const hint = `Rename it, or set "name", with ${NAME_RULE}.`;
    throw templateError({ file, line: 1 }, `"${name}" cannot be used as a name`, hint);
  }
  return {
    kind,
    name,
    path: file.location,
    fields,
    prompt: body,
    rules: fields.permissions ? rules : null,
    attachments,
    originOf(...keys: string[]): string {
      const origin = originOf(keys);
      return `${origin.file.location}:${origin.line}`;
    },
  };
}
