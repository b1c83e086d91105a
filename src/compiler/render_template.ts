import { FORGE_NAMES, type ForgeName } from "../domain/forge_name.ts";
import { TRACKER_NAMES, type TrackerName } from "../domain/tracker_name.ts";
import { normaliseText } from "../platform/files.ts";
import {
  type LineOrigin,
  type RenderedLine,
  templateError,
  type TemplateFile,
  type Templates,
} from "./template_file.ts";

/** What the parts of one file stand for. Each is given with the line that it starts on. */
export interface TemplateScope {
  tagged(text: string, line: number): string;
  placeholder(name: string, line: number): string;
  condition(name: string, line: number): boolean;
}

export type Engine = (file: TemplateFile, text: string, scope: TemplateScope) => string;

export interface RenderInput {
  templates: Templates;
  trackers: readonly TrackerName[];
  /** Without it, all. */
  forges?: readonly ForgeName[];
  engine: Engine;
}

interface Rendering extends RenderInput {
  origins: LineOrigin[];
  /** The files being rendered, outermost first. */
  stack: TemplateFile[];
}

/** Text is tagged with `NUL index NUL` as it goes in, so that each output line can be traced through every include. */
const TAG = "\0";
const SHARED = /^SHARED_(FRONTMATTER|BODY):([\w-]+)$/;
const PLACEHOLDER = /(?<![\\{])\{\{([A-Z_]+(?::[\w-]+)?)\}\}(?!\})/g;
const PROFILE_LINE = /^\s*\{\{\s*(SHARED_FRONTMATTER:[\w-]+)\s*\}\}\s*$/;
/** Parts that each include the next twice would otherwise grow without bound. */
const MOST_LINES = 100_000;
export const PLACEHOLDER_HINT = "Use SHARED_FRONTMATTER:<profile>, SHARED_BODY:<profile>, ISSUE_TRACKER_SECTION, " +
  "ISSUE_TRACKER_NAMES, FORGE_SECTION, FORGE_SHIP_SECTION or #if TRACKER:<name>. For literal braces, write \\{{.";

interface SectionList {
  over: "trackers" | "forges";
  piece(name: string, origin: LineOrigin, rendering: Rendering): string;
  /** The build copies this function's source (scripts/build/precompile.ts), so it may use only its argument. */
  join: (pieces: string[]) => string;
}

/** The placeholders that stand for one piece of text per chosen tracker or forge. */
export const SECTION_LISTS: Record<string, SectionList> = {
  ISSUE_TRACKER_NAMES: {
    over: "trackers",
    piece: (tracker, _origin, rendering) => trackerTitle(tracker, rendering),
    join: (titles) => titles.join(", ").replace(/, (?=[^,]*$)/, " or "),
  },
  ISSUE_TRACKER_SECTION: sectionsOf("trackers", ".md"),
  FORGE_SECTION: sectionsOf("forges", ".md"),
  FORGE_SHIP_SECTION: sectionsOf("forges", ".ship.md"),
};

function sectionsOf(over: SectionList["over"], ending: string): SectionList {
  return {
    over,
    piece: (name, origin, rendering) => include(`${over}/${name}${ending}`, origin, rendering),
    join: (sections) => sections.join("\n\n"),
  };
}

/** Handlebars takes longer to load than most sets take to compile, so it is loaded only if a file needs it. */
export async function engineFor(files: readonly TemplateFile[]): Promise<Engine> {
  const isNeeded = files.some(({ text }) => needsHandlebars(text));
  return isNeeded ? (await import("./handlebars.ts")).renderWithHandlebars : fillPlaceholders;
}

/**
 * For a file that is no template: braces are prose, except for a profile on a line of its own in the frontmatter.
 * `profiles` keeps each one's lines for the next file.
 */
export function renderPlainText(
  file: TemplateFile,
  input: RenderInput,
  profiles: Map<string, RenderedLine[]>,
): RenderedLine[] {
  let fences = 0;
  return normaliseText(file.text).split("\n").flatMap((text, index) => {
    const origin = { file, line: index + 1 };
    if (fences < 2 && text.trimEnd() === "---") fences++;
    const name = fences === 1 && PROFILE_LINE.exec(text)?.[1];
    if (!name) return { text, origin };
    const origins: LineOrigin[] = [];
    const lines = profiles.get(name) ??
      untagged(placeholderValue(name, origin, { ...input, origins, stack: [file] }), origins, origin);
    profiles.set(name, lines);
    return lines;
  });
}

/** Fills in a template's placeholders. Each line of the result knows the file and line that it came from. */
export function renderTemplate(file: TemplateFile, input: RenderInput): RenderedLine[] {
  const origins: LineOrigin[] = [];
  return untagged(renderTagged(file, { ...input, origins, stack: [] }), origins, { file, line: 1 });
}

function untagged(tagged: string, origins: readonly LineOrigin[], start: LineOrigin): RenderedLine[] {
  let current = start;
  return tagged.split("\n").map((line) => {
    let text = "";
    let origin: LineOrigin | undefined;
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
  const { origins, trackers } = rendering;
  const text = normaliseText(file.text).trimEnd();
  const garbled = text.split("\n").findIndex((line) => line.includes(TAG) || line.includes("\uFFFD"));
  if (garbled >= 0) throw templateError({ file, line: garbled + 1 }, "this is not UTF-8 text", "Save it as UTF-8.");
  return (needsHandlebars(text) ? rendering.engine : fillPlaceholders)(file, text, {
    tagged: (text, first) =>
      text.split("\n").map((part, index) => `${TAG}${origins.push({ file, line: first + index }) - 1}${TAG}${part}`)
        .join("\n"),
    placeholder: (name, line) => placeholderValue(name, { file, line }, rendering),
    condition: (name, line) => conditionValue(name, { file, line }, trackers),
  });
}

function needsHandlebars(text: string): boolean {
  return text.replace(PLACEHOLDER, " ").includes("{{");
}

function fillPlaceholders(_file: TemplateFile, text: string, scope: TemplateScope): string {
  let line = 1;
  return text.split(PLACEHOLDER).map((part, index) => {
    if (index % 2 === 1) return scope.placeholder(part, line);
    const first = line;
    line += part.split("\n").length - 1;
    return scope.tagged(part, first);
  }).join("");
}

function placeholderValue(name: string, origin: LineOrigin, rendering: Rendering): string {
  const list = Object.hasOwn(SECTION_LISTS, name) && SECTION_LISTS[name];
  if (list) {
    const chosen: readonly string[] = rendering[list.over] ?? FORGE_NAMES;
    return list.join(chosen.map((one) => list.piece(one, origin, rendering)));
  }
  const [, kind, profile] = SHARED.exec(name) ?? [];
  if (!kind) throw templateError(origin, `unknown placeholder "{{${name}}}"`, PLACEHOLDER_HINT);
  return include(`agents/shared/${profile}.${kind.toLowerCase()}.md`, origin, rendering);
}

/** A tracker is called what the heading of its section calls it. */
function trackerTitle(tracker: string, { templates }: Rendering): string {
  const section = normaliseText(templates.get(`trackers/${tracker}.md`)?.text ?? "");
  return /^#+ +([\p{L}\d][\p{L}\d ]*?) *$/mu.exec(section)?.[1] ?? tracker;
}

function conditionValue(name: string, origin: LineOrigin, trackers: readonly TrackerName[]): boolean {
  const tracker = TRACKER_NAMES.find((tracker) => name === `TRACKER:${tracker}`);
  if (tracker) return trackers.includes(tracker);
  const known = TRACKER_NAMES.map((tracker) => `TRACKER:${tracker}`).join(", ");
  throw templateError(origin, `unknown condition "${name}"`, `Choose from ${known}.`);
}

function include(name: string, origin: LineOrigin, rendering: Rendering): string {
  const file = rendering.templates.get(name);
  if (!file) {
    const shared = [...rendering.templates.keys()].filter((known) => known.startsWith("agents/shared/"));
    throw templateError(origin, `there is no "${name}" to include`, `The shared parts are ${shared.join(", ")}.`);
  }
  if (rendering.stack.includes(file)) throw templateError(origin, `"${name}" ends up including itself`);
  if (rendering.origins.length > MOST_LINES) {
    throw templateError(origin, `the shared parts add up to more than ${MOST_LINES.toLocaleString("en")} lines`);
  }
  return renderTagged(file, rendering);
}
