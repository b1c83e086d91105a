import { FORGE_NAMES } from "../../domain/forge_name.ts";
import { TRACKER_NAMES } from "../../domain/tracker_name.ts";
import { RUNTIME_NAMES, TARGET_NAMES } from "../../runtimes/registry.ts";
import type { ArgumentSpec, CommandSpec, OptionSpec } from "../command.ts";
import { FORMAT_OPTION, PROJECT_OPTION } from "./shared.ts";

const PROFILE_ARGUMENT: ArgumentSpec = {
  syntax: "<agent>",
  description: "an agent or /command of this repository, or one of PABLO's own, such as ci-analyst",
};

const ALLOWANCES_OPTION: OptionSpec = {
  ...PROJECT_OPTION,
  description: "include this project's agents.allow_commands",
};

export const COMPILER_COMMANDS: readonly CommandSpec[] = [
  {
    name: "compile",
    summary: "Write this repository's agents, commands and skills for each program",
    details: "Reads .pablo/ at the top of the repository, and needs no other set-up. " +
      "If anything is wrong, every error is listed and no file changes.",
    options: [
      { flags: "--check", description: "write nothing; show the differences, and exit 1 if there are any" },
      { flags: "--watch", description: "compile again whenever a source changes" },
      FORMAT_OPTION,
    ],
    examples: ["pablo compile", "pablo compile --check", "pablo compile --watch"],
    load: () => import("../commands/compile.ts"),
  },
  {
    name: "compile:init",
    summary: "Start this repository's sources with .pablo/compile.yaml and an example agent",
    examples: ["pablo compile:init"],
    load: () => import("../commands/compile_init.ts"),
  },
  {
    name: "compile:import",
    summary: "Turn this repository's Claude Code, Copilot and OpenCode files into sources",
    details: "Adds files to .pablo/ and replaces none. A file that it cannot import is named and left alone; " +
      "the rest is imported, and it exits 1.",
    options: [
      {
        flags: "--targets <names>",
        description: "the targets of a new compile.yaml, comma-separated (default: those that it finds files for)",
        choices: TARGET_NAMES,
        repeatable: true,
      },
      { flags: "--dry-run", description: "write nothing; say what would be imported" },
    ],
    examples: ["pablo compile:import --dry-run", "pablo compile:import --targets claude-code,codex"],
    load: () => import("../commands/compile_import.ts"),
  },
  {
    name: "system:generate-agents",
    summary: "Compile the templates into a runtime's agents, command and skill",
    details: "A file in ~/.pablo/templates replaces the built-in template of the same path. " +
      "If anything fails, the previous output stays as it was.",
    options: [
      {
        flags: "--runtime <runtime>",
        description: "what to generate for (default: the configured runtime)",
        choices: [...RUNTIME_NAMES, "all"],
        repeatable: true,
      },
      {
        flags: "--trackers <names>",
        description: "the trackers that the prompts explain, comma-separated (default: those of your projects)",
        choices: TRACKER_NAMES,
        repeatable: true,
      },
      {
        flags: "--forges <names>",
        description: "the same for forges (default: those of your projects, or all with --trackers)",
        choices: FORGE_NAMES,
        repeatable: true,
      },
      { flags: "--agents-dir <path>", description: "read the agent templates from this folder", completes: "path" },
      { flags: "--output-dir <path>", description: "write below this instead of ~/.pablo/runtime", completes: "path" },
      { flags: "--runtime-dir <path>", description: "the same as --output-dir", completes: "path" },
      { flags: "--check", description: "write nothing; exit 1 if a file is stale, missing or left over" },
      FORMAT_OPTION,
    ],
    examples: [
      "pablo system:generate-agents",
      "pablo system:generate-agents --runtime all --output-dir agents",
      "pablo system:generate-agents --runtime all --output-dir agents --check",
    ],
    load: () => import("../commands/generate_agents.ts"),
  },
  {
    name: "policy:check",
    summary: "Say whether an agent may run a shell command, and why",
    details: "Runs nothing, and needs no configuration or repository. Exits 0 for allowed, and 1 for ask or denied.",
    arguments: [PROFILE_ARGUMENT, { syntax: "<command...>", description: "the command, quoted, after --" }],
    options: [
      { flags: "--cwd <path>", description: "judge it as if run in this folder", completes: "path" },
      ALLOWANCES_OPTION,
      FORMAT_OPTION,
    ],
    examples: [
      "pablo policy:check ci-analyst -- 'git log --oneline | head'",
      "pablo policy:check ci-analyst -- 'git -C . push'",
      "pablo policy:check ci-analyst --project shop -- 'npm test'",
    ],
    load: () => import("../commands/policy_check.ts"),
  },
  {
    name: "policy:show",
    summary: "List an agent's rules and how each runtime enforces them",
    arguments: [PROFILE_ARGUMENT],
    options: [
      {
        flags: "--runtime <runtime>",
        description: "only this runtime or target",
        choices: [...new Set([...RUNTIME_NAMES, ...TARGET_NAMES])],
      },
      ALLOWANCES_OPTION,
      FORMAT_OPTION,
    ],
    examples: ["pablo policy:show ci-analyst", "pablo policy:show rebase-conflict-resolver --format=json"],
    load: () => import("../commands/policy_show.ts"),
  },
];
