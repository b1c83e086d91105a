import { Argument, Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { EXIT_USAGE, UsageError } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import { VERSION } from "../platform/version.ts";
import { createCall, type Values } from "./call.ts";
import type { CommandSpec, OptionSpec } from "./command.ts";
import { COMMAND_GROUPS } from "./command_groups.ts";
import { FORMAT_OPTION } from "./specs/shared.ts";
import type { Terminal } from "./terminal.ts";

const FIRST_STEPS = [
  "pablo project:new",
  "pablo task:start 45",
  "pablo task:plan --wait",
  "pablo task:list",
];

/** Parses the arguments, runs the command they name, and returns the exit code. */
export async function runCommandLine(host: Host, terminal: Terminal, args: string[]): Promise<number> {
  let exitCode = 0;
  const program = rootCommand(terminal);
  for (const { title, commands } of COMMAND_GROUPS) {
    for (const spec of commands) {
      const run = async (values: Values): Promise<void> => {
        exitCode = await (await spec.load()).run(createCall(host, terminal, values)) ?? 0;
      };
      define(declare(program, spec.name, { title, hidden: spec.hidden }), spec, run);
      for (const alias of spec.aliases ?? []) define(declare(program, alias, { title, hidden: true }), spec, run);
    }
  }
  const words = args.length === 0 || args[0] === "help" ? [...args.slice(1), "--help"] : args;
  if (!program.commands.some((command) => command.name() === words[0])) refuseHalfName(words);
  try {
    await program.parseAsync(words, { from: "user" });
    return exitCode;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    return error.exitCode === 0 ? 0 : EXIT_USAGE;
  }
}

/** `task list`, `list` and `task` are too far from `task:list` for the parser's own suggestions. */
function refuseHalfName([first = "", second]: string[]): void {
  const names = COMMAND_GROUPS.flatMap(({ commands }) => commands).filter(({ hidden }) => !hidden)
    .map(({ name }) => name).filter((name) => name.split(":").includes(first));
  if (names.length === 0) return;
  const meant = names.find((name) => name === `${first}:${second}`) ?? names.join(", ");
  throw new UsageError(`unknown command '${first}'`, `Did you mean ${meant.includes(",") ? "one of " : ""}${meant}?`);
}

function rootCommand(terminal: Terminal): Command {
  return new Command("pablo")
    .description("Gives each task a git worktree, follows its pull request, and has a plan ready at every turn.")
    .version(`pablo ${VERSION}`, "-V, --version", "print the version")
    .helpOption("-h, --help", "show help")
    .helpCommand(false)
    .exitOverride()
    .showHelpAfterError("Add --help to see the usage.")
    .configureHelp({
      subcommandTerm: (command) => command.name(),
      styleTitle: (title) => terminal.paint("bold", title),
      styleSubcommandTerm: (term) => terminal.paint("cyan", term),
    })
    .configureOutput({
      writeOut: terminal.write,
      writeErr: (text) => terminal.note(text.trimEnd()),
      outputError: (text, write) => write(text.replace(/^error: /, "pablo: ")),
    })
    .addHelpText("after", examplesSection("First steps:", FIRST_STEPS));
}

function declare(program: Command, name: string, { title, hidden }: { title: string; hidden?: boolean }): Command {
  const [first = name, second] = name.split(" ");
  if (second === undefined) return program.command(first, { hidden }).helpGroup(`${title}:`);
  const parent = program.commands.find((command) => command.name() === first) ??
    program.command(first, { hidden }).helpGroup(`${title}:`);
  const command = parent.command(second);
  parent.summary(parent.commands.map((child) => child.name()).join(", "));
  return command;
}

function define(command: Command, spec: CommandSpec, run: (values: Values) => Promise<void>): void {
  const values: Values = new Map();
  command.summary(spec.summary).description([spec.summary, spec.details].filter(Boolean).join("\n\n"));
  for (const { syntax, description, choices } of spec.arguments ?? []) {
    const argument = new Argument(syntax, description);
    command.addArgument(choices ? argument.choices(choices) : argument);
  }
  for (const optionSpec of spec.options ?? []) addOption(command, optionSpec, values);
  if (spec.options?.includes(FORMAT_OPTION) && !command.options.some(({ long }) => long === "--json")) {
    addOption(command, { flags: "--json", description: "the same as --format=json" }, values);
  }
  if (spec.examples) command.addHelpText("after", examplesSection("Examples:", spec.examples));
  command.action(() => {
    command.registeredArguments.forEach((argument, index) => {
      const value: string | string[] | undefined = command.processedArgs[index];
      if (value !== undefined) values.set(argument.name(), value);
    });
    return run(values);
  });
}

function addOption(command: Command, spec: OptionSpec, values: Values): void {
  const option = new Option(spec.flags, spec.description);
  // Listed for the help text only; each part of a comma-separated value is checked below.
  if (spec.choices) option.argChoices = [...spec.choices];
  const name = option.name();
  option.argParser((given: string | undefined) => {
    if (given === undefined) return values.set(name, true);
    const parts = spec.repeatable ? given.split(",").map((part) => part.trim()).filter(Boolean) : [given];
    if (parts.some((part) => spec.choices && !spec.choices.includes(part))) {
      throw new InvalidArgumentError(`Choose from ${spec.choices?.join(", ")}.`);
    }
    const earlier = values.get(name);
    return values.set(name, spec.repeatable ? [...(Array.isArray(earlier) ? earlier : []), ...parts] : given);
  });
  command.addOption(option);
}

function examplesSection(title: string, examples: readonly string[]): string {
  return `\n${title}\n${examples.map((example) => `  ${example}`).join("\n")}`;
}
