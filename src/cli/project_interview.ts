import { inspectRepository, type RepositoryFacts } from "../config/inspect_repository.ts";
import type { KeyName } from "../config/keys.ts";
import { loadConfig } from "../config/load_config.ts";
import { answerProblem, inheritedValue, type ProjectAnswers, tidyAnswer } from "../config/new_project.ts";
import { FORGE_NAMES, isForgeName } from "../domain/forge_name.ts";
import { PROJECT_TYPES } from "../domain/project_type.ts";
import { TRACKER_NAMES } from "../domain/tracker_name.ts";
import { forgeOfHost } from "../forges/detect_forge.ts";
import { locateRemote } from "../forges/locate_repository.ts";
import { FORGES } from "../forges/registry.ts";
import { wordsOf } from "../forges/words.ts";
import { PabloError, UsageError } from "../platform/errors.ts";
import { pathExists, realPath } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import type { Call } from "./command.ts";

export interface TextQuestion {
  message: string;
  /** What Enter alone gives. */
  suggestion: string;
  problemWith(answer: string): string | undefined;
}

/** Who answers what the flags leave out: the user, or the defaults. */
export interface Respondent {
  repository(): Promise<RepositoryFacts>;
  text(question: TextQuestion): Promise<string> | string;
  /** The first choice is the default. */
  choose(message: string, choices: readonly [string, ...string[]]): Promise<string> | string;
  agree(message: string, suggestion: boolean): Promise<boolean> | boolean;
}

export function takingDefaults({ host }: Call): Respondent {
  return {
    repository: () => inspectRepository(host, "."),
    text: ({ suggestion }) => suggestion,
    choose: (_, choices) => choices[0],
    agree: (_, suggestion) => suggestion,
  };
}

/** Settles each value of a new project, from its flag if there is one, else from the respondent. */
export async function interviewForProject(call: Call, respondent: Respondent): Promise<ProjectAnswers> {
  const { host } = call;
  if (call.flag("no-qa") && call.flag("failure-signal")) {
    throw new UsageError("Cannot use --failure-signal with --no-qa: the signal belongs to the QA step");
  }

  async function text(flag: string, key: KeyName, message: string, suggestion = ""): Promise<string> {
    const problemWith = (answer: string): string | undefined =>
      answerProblem(host, key, tidyAnswer(key, answer, FORGES[forge].hasSubgroups));
    const answer = call.text(flag) ?? await respondent.text({ message, suggestion, problemWith });
    const problem = problemWith(answer);
    if (!problem) return tidyAnswer(key, answer, FORGES[forge].hasSubgroups);
    const hint = flag === "name" ? await adviceOnName(host, repository.path) : `Give another with --${flag}.`;
    throw new PabloError(`Cannot use "${answer}" as the project's ${key}: ${problem}`, { hint });
  }

  const path = call.text("path");
  const repository = await (path === undefined ? respondent.repository() : inspectRepository(host, path));
  if (repository.remote === null) host.warn("The repository has no remote. Add one before starting a task.");
  const remote = repository.remote &&
    await locateRemote(host, { repoPath: repository.path, remote: repository.remote });
  let forge = FORGE_NAMES.find((name) => name === call.text("forge")) ??
    forgeOfHost(host.env, remote ? remote.hostname : undefined);
  const otherForges = FORGE_NAMES.filter((name) => name !== forge);
  const trackers = [forge, ...TRACKER_NAMES.filter((name) => !isForgeName(name)), ...otherForges] as const;
  const name = await text("name", "name", "Project name", repository.suggestedName);
  const answers: ProjectAnswers = {
    "name": name,
    "type": call.text("type") ?? await respondent.choose("Project type", PROJECT_TYPES),
    "repo.path": repository.path,
    "repo.primary_branch": repository.primaryBranch,
    "repo.primary_remote": repository.remote === "origin" ? "" : repository.remote ?? "",
    "issue_tracker.provider": call.text("tracker") ?? await respondent.choose("Issue tracker", trackers),
  };
  const fill = async (...question: Parameters<typeof text>): Promise<void> => {
    answers[question[1]] = await text(...question);
  };

  const isJira = answers["issue_tracker.provider"] === "jira";
  const tracker = answers["issue_tracker.provider"];
  const isOnForge = isForgeName(tracker);
  if (isOnForge && call.flag("forge") && tracker !== forge) {
    throw new UsageError(`Cannot use --forge ${forge} with the tracker ${tracker}: both must be in one repository`);
  }
  if (isOnForge) forge = tracker;
  // Written down, since loading follows neither ssh aliases nor git's shorthands.
  if (forge !== FORGE_NAMES[0] || call.flag("forge")) answers["repo.forge"] = forge;
  const words = wordsOf({ repo: { forge } });
  if (!isJira && call.flag("site")) throw new UsageError("Cannot use --site without --tracker jira");
  if (isJira) await fill("site", "issue_tracker.site", "Jira site, such as acme.atlassian.net (optional)");
  if (isJira || call.flag("confluence-space")) {
    await fill("confluence-space", "confluence.space", "Confluence space (optional)");
  }
  if (isOnForge || call.flag("repo")) {
    await fill(
      "repo",
      "issue_tracker.repo",
      `Repository of issues and ${words.request}s, if not the remote's (owner/repo)`,
    );
  }
  const keyQuestion = isOnForge ? "Project key, which starts branch names" : "Project key, which starts issue keys";
  await fill("key", "issue_tracker.project_key", keyQuestion, name.toUpperCase());
  await fill("identity", "issue_tracker.identity", "Your login on the tracker (optional)");

  const inheritsQa = inheritedValue(host, "testing.enabled") === true;
  const hasQa = !call.flag("no-qa") &&
    (call.flag("failure-signal") || await respondent.agree("Does a QA step follow approval?", inheritsQa));
  if (!hasQa || !inheritsQa) answers["testing.enabled"] = hasQa;
  const signal = isOnForge ? `${words.Request} label` : "Issue status";
  if (hasQa) await fill("failure-signal", "testing.failure_signal", `${signal} that means QA failed (optional)`);
  await fill("branch-prefix", "branch_prefix", "Branch prefix, such as me/ (optional)");
  return answers;
}

/** Whoever runs the command twice in one checkout needs no second project. */
async function adviceOnName(host: Host, checkout: string): Promise<string> {
  const { projects } = await loadConfig(host);
  const existing = projects.find(({ repo }) => pathExists(repo.path) && realPath(repo.path) === checkout);
  if (!existing) return "Choose another: pablo project:new <name>";
  return `This checkout is already the project "${existing.name}". To change its settings, edit ${existing.file}.`;
}
