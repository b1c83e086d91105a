import { stringify } from "smol-toml";
import * as z from "zod";
import type { RepositoryCommand } from "../../domain/repository_set.ts";
import { withRequestedContext } from "../shared/generated_files.ts";
import { noticeFor, wideningError } from "../shared/repository_files.ts";
import type { RepositoryFile } from "../target.ts";
import { readBlock, unloadable } from "./read_block.ts";

export const COMMANDS_FOLDER = ".gemini/commands";

const BUILT_IN_COMMANDS = new Set(
  ("about agents auth bug chat clear commands compress copy corgi directory docs editor extensions footer help hooks ide " +
    "init mcp memory model permissions plan policies privacy quit restore resume rewind settings setup-github shortcuts skills " +
    "stats tasks terminal-setup theme tools vim voice").split(" "),
);
const LONGEST_NAME = 50;

/** The first character of `!{`, `@{` or `{{args}}`, also where `$ARGUMENTS` is about to supply the brace. */
const TRIGGER_START = /[!@](?=\{|\$ARGUMENTS)|\{(?=\{args\}\})/g;
/** Gemini CLI has no escape, but it removes an empty command, runs nothing for it, and does not read the result again. */
const EMPTY_COMMAND = "!{}";

const BLOCK = z.object({ description: z.string(), prompt: z.string() }).partial()
  .catchall(z.union([z.string(), z.number(), z.boolean()]));

export function commandFile(command: RepositoryCommand): { file: RepositoryFile; notes: string[] } {
  const { name, description, rules, file } = command;
  const block = readBlock(command, BLOCK);
  if (file && !file.endsWith(".toml")) throw unloadable(command, "file", "a command's file must end in .toml");
  if (rules && block.prompt?.includes("!{")) throw wideningError(command, "prompt", "!{…} runs a shell command");

  // The context is no `!{…}`: one refused command would abort the prompt, and `@{u}` has no escape there.
  const prompt = withRequestedContext(command).replace(TRIGGER_START, `$&${EMPTY_COMMAND}`)
    .replace(/\$ARGUMENTS(?!\[\d)/g, "{{args}}");
  const content = `${noticeFor(command)}\n${stringify({ description, prompt, ...block }).trimEnd()}\n`;
  return { file: { path: file ?? `${COMMANDS_FOLDER}/${name}.toml`, content }, notes: notesOn(command) };
}

function notesOn({ name, file, prompt, argumentHint, context }: RepositoryCommand): string[] {
  return [
    !file && BUILT_IN_COMMANDS.has(name) && `type /workspace.${name}, since /${name} is Gemini CLI's own command`,
    !file && name.length > LONGEST_NAME && `Gemini CLI shortens its name to ${LONGEST_NAME} characters`,
    argumentHint !== null && "argument-hint is left out, since Gemini CLI shows none",
    context.length > 0 && "the model is asked to run the commands of its context",
    /(^|\s)!`[^`\n]+`/.test(prompt) && "!`command` in its prose stays text, and Gemini CLI does not run it",
    /\$(\d|ARGUMENTS\[\d)/.test(prompt) &&
    "a numbered argument such as $1 stays text; the model gets all that was typed",
  ].filter((note) => note !== false);
}
