import * as prompts from "@clack/prompts";
import { inspectRepository, type RepositoryFacts } from "../config/inspect_repository.ts";
import { draftProject, type ProjectDraft } from "../config/new_project.ts";
import { findCheckout } from "../git/refs.ts";
import { messageOf } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import { collapseHome } from "../platform/paths.ts";
import type { Call } from "./command.ts";
import { interviewForProject, type TextQuestion } from "./project_interview.ts";
import { answerOf, confirm } from "./questions.ts";

/** Asks what the flags leave out and previews the file. Null when the user turns it down. */
export async function runProjectWizard(call: Call): Promise<ProjectDraft | null> {
  const { host } = call;
  prompts.intro("New project");
  const answers = await interviewForProject(call, {
    repository: () => askRepository(host),
    text: askText,
    choose: async (message, choices) =>
      answerOf(await prompts.select({ message, options: choices.map((value) => ({ value })) })),
    agree: async (message, initialValue) => answerOf(await prompts.confirm({ message, initialValue })),
  });
  const draft = draftProject(host, answers);
  prompts.note(draft.text.trimEnd(), collapseHome(draft.file, host.env));
  return await confirm(call, "Write this file?") ? draft : null;
}

async function askRepository(host: Host): Promise<RepositoryFacts> {
  const suggestion = collapseHome((await findCheckout(host, host.cwd))?.root ?? "", host.env);
  const problemWith = (answer: string): string | undefined => answer ? undefined : "give the path of a git checkout";
  for (;;) {
    const path = await askText({ message: "Repository path", suggestion, problemWith });
    try {
      return await inspectRepository(host, path);
    } catch (error) {
      prompts.log.error(messageOf(error));
    }
  }
}

async function askText({ message, suggestion, problemWith }: TextQuestion): Promise<string> {
  const meant = (typed: string | undefined): string => typed?.trim() || suggestion;
  const validate = (typed: string | undefined): string | undefined => problemWith(meant(typed));
  return meant(answerOf(await prompts.text({ message, placeholder: suggestion, defaultValue: suggestion, validate })));
}
