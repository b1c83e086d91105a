import { Argument, Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { EXIT_USAGE, UsageError } from "../platform/errors.ts";
import { VERSION } from "../platform/version.ts";
import type { CommandSpec, OptionSpec } from "./command.ts";
import { COMMAND_GROUPS } from "./command_groups.ts";
import { type CommandLine, optionsOf, type OptionValues, recordOption } from "./option_values.ts";
import type { Terminal } from "./terminal.ts";

const COMPILER_STEPS = ["pablo compile:import", "pablo compile"];

const TASK_STEPS = [
  "pablo project:new",
  "pablo task:start 45",
  "pablo task:plan --wait <branch>",
  "pablo task:list",
];

/** Parses with commander. A number is the exit code after it has printed help or a mistake. */
export function parseFully(terminal: Terminal, args: readonly string[]): CommandLine | number {
  let parsed: CommandLine | undefined;
  const program = rootCommand(terminal);
  for (const { title, commands } of COMMAND_GROUPS) {
    for (const spec of commands) {
      const take = (values: OptionValues): void => {
        parsed = { spec, values };
      };
      define(declare(program, spec.name, { title, hidden: spec.hidden }), spec, take);
      for (const alias of spec.aliases ?? []) define(declare(program, alias, { title, hidden: true }), spec, take);
    }
  }
  const words = args.length === 0 || args[0] === "help" ? [...args.slice(1), "--help"] : args;
  if (!program.commands.some((command) => command.name() === words[0])) refuseHalfName(words);
  try {
    program.parse(words, { from: "user" });
    return parsed ?? EXIT_USAGE;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    return error.exitCode === 0 ? 0 : EXIT_USAGE;
  }
}

/** `task list`, `list` and `task` are too far from `task:list` for the parser's own suggestions. */
function refuseHalfName([first = "", second]: readonly string[]): void {
  const names = COMMAND_GROUPS.flatMap(({ commands }) => commands).filter(({ hidden }) => !hidden)
    .map(({ name }) => name).filter((name) => name.split(":").includes(first));
  if (names.length === 0) return;
  const meant = names.find((name) => name === `${first}:${second}`) ?? names.join(", ");
  throw new UsageError(`unknown command '${first}'`, `Did you mean ${meant.includes(",") ? "one of " : ""}${meant}?`);
}

function rootCommand(terminal: Terminal): Command {
  return new Command("pablo")
    .description(
      "Compiles your team's agents for each agent program. Gives each task a git worktree, follows its pull request, " +
        "and has a plan ready when CI, review or QA fails.",
    )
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
    .addHelpText("after", examplesSection("First steps with a task:", TASK_STEPS))
    .addHelpText("after", examplesSection("First steps with your team's agents:", COMPILER_STEPS));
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

function define(command: Command, spec: CommandSpec, take: (values: OptionValues) => void): void {
  const values: OptionValues = new Map();
  command.summary(spec.summary).description([spec.summary, spec.details].filter(Boolean).join("\n\n"));
  for (const { syntax, description, choices } of spec.arguments ?? []) {
    const argument = new Argument(syntax, description);
    command.addArgument(choices ? argument.choices(choices) : argument);
  }
  for (const optionSpec of optionsOf(spec)) addOption(command, optionSpec, values);
  if (spec.examples) command.addHelpText("after", examplesSection("Examples:", spec.examples));
  command.action(() => {
    command.registeredArguments.forEach((argument, index) => {
      const value: string | string[] | undefined = command.processedArgs[index];
      if (value !== undefined) values.set(argument.name(), value);
    });
    take(values);
  });
}

function addOption(command: Command, spec: OptionSpec, values: OptionValues): void {
  const option = new Option(spec.flags, spec.description);
  // Listed for the help text only; each part of a comma-separated value is checked when it is recorded.
  if (spec.choices) option.argChoices = [...spec.choices];
  option.argParser((given: string | undefined) => {
    if (!recordOption(values, spec, given)) throw new InvalidArgumentError(`Choose from ${spec.choices?.join(", ")}.`);
  });
  command.addOption(option);
}

function examplesSection(title: string, examples: readonly string[]): string {
  return `\n${title}\n${examples.map((example) => `  ${example}`).join("\n")}`;
}
