import type { Config } from "../../config/config.ts";
import { sameRepository } from "../../forges/pull_request.ts";
import { NoSuchItemError, PabloError, UsageError } from "../../platform/errors.ts";
import type { Host } from "../../platform/host.ts";
import { type ProjectContext, projectContext } from "../project_context.ts";
import { settleProject } from "../select_task.ts";

export type Origin =
  | { kind: "issue"; key: string; instructions: string | null }
  | { kind: "pull-request"; number: number }
  | { kind: "prompt"; prompt: string };

export interface ResolvedInput {
  context: ProjectContext;
  origin: Origin;
}

/** A key of no project, `owner/repo#45`, or a link without its scheme. */
const LOOKS_LIKE_AN_ISSUE = /^(\w+-\d+|\S+[#!]\d+|\S+\/(issues?|pulls?|merge_requests|work_items|browse)\/\S+)$/;

/** Works out what the user typed, and in which project. The first reading that fits decides. */
export async function resolveInput(host: Host, config: Config, typed: string, only?: string): Promise<ResolvedInput> {
  const input = typed.trim();
  if (!input) throw new UsageError("There is nothing to start", "Give an issue link, an issue key or a prompt.");
  if (splitIssues(config, input).length > 1) {
    throw new UsageError(`"${input}" names several issues`, "Start them one at a time.");
  }
  const contexts = (only === undefined ? config.projects : [config.project(only)])
    .map((project) => projectContext(host, config, project));
  const settle = async (matches: ResolvedInput[]): Promise<ResolvedInput> => {
    const projects = matches.map(({ context }) => context.project);
    const project = await settleProject(host, projects, "Cannot tell which project is meant");
    return matches[projects.indexOf(project)] as ResolvedInput;
  };
  const inAnyProject = (origin: Origin): Promise<ResolvedInput> =>
    settle(contexts.map((context) => ({ context, origin })));

  if (/^https?:\/\//i.test(input)) return await settle(await matchLink(contexts, input));
  const number = input.match(/^#?0*(\d+)$/)?.[1];
  if (number) return requireNumberedIssues(await inAnyProject({ kind: "issue", key: number, instructions: null }));
  const keyed = matchKey(contexts, input);
  if (keyed.length > 0) return await settle(keyed);
  const resolved = await inAnyProject({ kind: "prompt", prompt: typed });
  const origin = await leadingIssue(resolved.context, input);
  if (origin) return { ...resolved, origin };
  if (LOOKS_LIKE_AN_ISSUE.test(input)) {
    const example = exampleKey(resolved.context);
    host.warn(`"${input}" is taken as a prompt, not as an issue. For an issue, give its link or a key like ${example}`);
  }
  return resolved;
}

/** Each issue of a text that names nothing but issues, such as `280 281`. Any other text stays whole. */
export function splitIssues(config: Config, input: string): string[] {
  const keys = config.projects.map((project) => project.issue_tracker.project_key?.toUpperCase());
  const isIssue = (word: string): boolean =>
    /^(#?\d+|https?:\/\/\S+\d\S*)$/i.test(word) || keys.includes(/^(\w+)-\d+$/.exec(word)?.[1]?.toUpperCase() ?? "");
  const words = input.split(/,?\s+|,(?=#?\d+(?:,|$))/).filter(Boolean);
  // A second link is more likely something to read for the first.
  const links = words.filter((word) => /^https?:/i.test(word));
  const isList = words.length > 1 && words.every(isIssue) &&
    new Set(links.map((link) => link.replace(/\d+\/?$/, ""))).size <= 1 && [0, words.length].includes(links.length);
  return isList ? [...new Set(words)] : [input];
}

/** `276 keep it as is` is an issue with instructions, if the tracker has that issue. Not knowing is an error. */
async function leadingIssue(context: ProjectContext, input: string): Promise<Origin | null> {
  const [, hash, key, instructions = null] = /^(#?)([1-9]\d{0,8})[:,]?\s+(.+)$/s.exec(input) ?? [];
  if (!key || context.tracker.keyStyle !== "number") return null;
  try {
    if (!hash) await context.tracker.fetchIssue(context, key);
    return { kind: "issue", key, instructions };
  } catch (error) {
    if (!(error instanceof PabloError)) throw error;
    if (error.cause instanceof NoSuchItemError) return null;
    throw new PabloError(error.message, { hint: `If ${key} is no issue, begin the text with a word.` });
  }
}

async function matchLink(contexts: ProjectContext[], input: string): Promise<ResolvedInput[]> {
  const [address = input] = input.split(/\s/, 1);
  const link = URL.parse(address);
  const instructions = input.slice(address.length).trim() || null;
  const attempts = await Promise.allSettled(contexts.map(async (context): Promise<ResolvedInput[]> => {
    const origin = link && await originOfLink(context, link, instructions);
    return origin ? [{ context, origin }] : [];
  }));
  const matches = attempts.flatMap((attempt) => attempt.status === "fulfilled" ? attempt.value : []);
  if (matches.length > 0) return matches;
  // A project whose repository cannot be worked out may have been the one meant.
  const failure = attempts.find((attempt) => attempt.status === "rejected");
  throw new PabloError(`No project matches the link "${address}"${failure ? `. ${failure.reason.message}` : ""}`, {
    hint: "Give a link to an issue or a pull request, or add its project with: pablo project:new",
  });
}

async function originOfLink(context: ProjectContext, link: URL, instructions: string | null): Promise<Origin | null> {
  const target = (await context.forge()).parseLink(link);
  if (target?.kind === "pull") {
    const matches = sameRepository(target.repository, await context.repository());
    return matches ? { kind: "pull-request", number: target.number } : null;
  }
  const key = await context.tracker.keyFromLink(context, link);
  return key === null ? null : { kind: "issue", key, instructions };
}

function matchKey(contexts: ProjectContext[], input: string): ResolvedInput[] {
  for (const [typedKey, prefix = ""] of input.matchAll(/(?<![\p{L}\d])([a-z][a-z\d_]*)-\d+(?![\p{L}\d])/giu)) {
    const matching = contexts.filter(({ tracker, projectKey }) =>
      tracker.keyStyle === "prefixed" && projectKey.toUpperCase() === prefix.toUpperCase()
    );
    const instructions = typedKey === input ? null : input;
    const origin: Origin = { kind: "issue", key: typedKey.toUpperCase(), instructions };
    if (matching.length > 0) return matching.map((context) => ({ context, origin }));
  }
  return [];
}

function requireNumberedIssues(resolved: ResolvedInput): ResolvedInput {
  const { tracker, project } = resolved.context;
  if (tracker.keyStyle === "number") return resolved;
  throw new PabloError(`Cannot start from a number: project "${project.name}" keeps its issues in ${tracker.label}`, {
    hint: `Give the whole key, such as ${exampleKey(resolved.context)}, or the issue's link.`,
  });
}

function exampleKey({ tracker, projectKey }: ProjectContext): string {
  return tracker.keyStyle === "number" ? "45" : `${projectKey}-12`;
}
