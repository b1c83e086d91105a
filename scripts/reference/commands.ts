import type { CommandSpec, ValueSpec } from "../../src/cli/command.ts";
import { COMMAND_GROUPS } from "../../src/cli/command_groups.ts";

/** The body of the command reference, from the same table as `--help`. */
export function renderCommandReference(): string {
  const groups = COMMAND_GROUPS.map(({ title, commands }) =>
    [`## ${title}`, ...commands.filter(({ hidden }) => !hidden).map(renderCommand)].join("\n\n")
  );
  return `${groups.join("\n\n")}\n`;
}

function renderCommand(spec: CommandSpec): string {
  const usage = [spec.name, ...(spec.arguments ?? []).map(({ syntax }) => syntax)].join(" ");
  const aliases = spec.aliases?.length ? ` Also ${spec.aliases.map((alias) => `\`${alias}\``).join(", ")}.` : "";
  const values = [
    ...(spec.arguments ?? []).map((argument) => renderValue(argument.syntax, argument)),
    ...(spec.options ?? []).map((option) => renderValue(option.flags, option)),
  ];
  return [
    `### \`${usage}\``,
    prose(`${spec.summary}.${spec.details ? ` ${spec.details}` : ""}`) + aliases,
    values.join("\n"),
    spec.examples ? ["```sh", ...spec.examples, "```"].join("\n") : "",
  ].filter(Boolean).join("\n\n");
}

function renderValue(name: string, { description, choices }: ValueSpec): string {
  return `- \`${name}\`: ${prose(description)}${choices ? ` (${choices.map((one) => `\`${one}\``).join(", ")})` : ""}`;
}

/** Help text is plain, so a placeholder such as `<name>` must not be taken for HTML. */
function prose(text: string): string {
  return text.replace(/\s+/g, " ").replaceAll("<", "&lt;");
}
