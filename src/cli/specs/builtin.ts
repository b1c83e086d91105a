import { PROVIDER_NAMES, REASONING_EFFORTS } from "../../engine/model/providers.ts";
import type { CommandSpec, OptionSpec } from "../command.ts";
import { FORMAT_OPTION } from "./shared.ts";

export const PROVIDER_OPTIONS: readonly OptionSpec[] = [
  { flags: "--provider <name>", description: "the provider (default: the one with a key)", choices: PROVIDER_NAMES },
  { flags: "--base-url <url>", description: "any OpenAI-compatible server, a local one included" },
  { flags: "--env-file <path>", description: "read the key from this file", completes: "path" },
];

const TRACE_OPTIONS: readonly OptionSpec[] = [
  { flags: "--trace <path>", description: "write a JSON Lines trace to this new file", completes: "path" },
  { flags: "--capture-content", description: "put prompts, answers and tool output in the trace" },
];

export const DEPLOYMENT_OPTIONS: readonly OptionSpec[] = [
  { flags: "--config <file>", description: "a deployment: a TOML file of run settings", completes: "path" },
  { flags: "--bind <name=path>", description: "a path that the deployment names; may be repeated", repeatable: true },
  { flags: "--profile <name>", description: "one of the deployment's profiles" },
  { flags: "--config-root <folder>", description: "where its imports lie (default: its folder)", completes: "path" },
];

export const RUN_OPTIONS: readonly OptionSpec[] = [
  ...DEPLOYMENT_OPTIONS,
  { flags: "--workspace <path>", description: "the folder to work in (default: this one)", completes: "path" },
  { flags: "--model <id>", description: "the model" },
  ...PROVIDER_OPTIONS,
  { flags: "--allow-write", description: "add the write and edit tools" },
  { flags: "--no-shell", description: "remove the shell tool" },
  { flags: "--no-filesystem", description: "remove the file tools" },
  { flags: "--policy <path>", description: "a permission profile (default: the analysts')", completes: "path" },
  { flags: "--skill <name>", description: "follow this skill; may be repeated", repeatable: true },
  { flags: "--timeout <seconds>", description: "time limit of a task (default: 3600)" },
  { flags: "--tool-timeout <seconds>", description: "time limit of one command (default: 120)" },
  { flags: "--max-model-calls <count>", description: "fail rather than call the model more often" },
  { flags: "--max-tool-calls <count>", description: "fail rather than call tools more often" },
  {
    flags: "--output-schema <path>",
    description: "require an answer that matches this JSON Schema",
    completes: "path",
  },
  { flags: "--reasoning-effort <level>", description: "how hard the model thinks", choices: REASONING_EFFORTS },
  { flags: "--reasoning-budget-tokens <count>", description: "how many tokens it may think in" },
  ...TRACE_OPTIONS,
  { flags: "--traceparent <value>", description: "continue a W3C trace" },
  { flags: "--tracestate <value>", description: "the state that goes with --traceparent" },
];

export const BUILTIN_COMMANDS: readonly CommandSpec[] = [
  {
    name: "demo",
    summary: "Watch one task go from an issue to a merge, offline",
    details: "It needs only git, and works in a temporary folder. GitHub and the model are simulated.",
    options: TRACE_OPTIONS,
    examples: ["pablo demo", "pablo demo --trace demo.jsonl --capture-content"],
    load: () => import("../commands/demo.ts"),
  },
  {
    name: "internal:demo-gh",
    summary: "Stand in for gh during the demo",
    arguments: [
      { syntax: "<state>", description: "the file that holds the simulated pull request" },
      { syntax: "[args...]", description: "the arguments of gh" },
    ],
    hidden: true,
    load: () => import("../commands/demo_gh.ts"),
  },
  {
    name: "run",
    summary: "Give a model one task in this folder, read-only unless you allow writing",
    details: "The answer streams to stdout and progress goes to stderr. It exits with 0 when the task completed, 1 " +
      'when it did not, 2 when it could not start and 130 when cancelled. `pablo "TASK"` is short for it, provided ' +
      "that the task holds a space.",
    arguments: [{ syntax: "<task>", description: "what to do, or - to read that from standard input" }],
    options: [...RUN_OPTIONS, { flags: "--json", description: "print one JSON envelope instead of streaming" }],
    examples: [
      'pablo run "Where are prices rounded?"',
      'pablo run "Fix the typos in README.md" --allow-write',
      'pablo run "Name this project" --json --base-url http://localhost:11434/v1 --model qwen3:8b',
    ],
    load: () => import("../commands/run.ts"),
  },
  {
    name: "tui",
    summary: "Give a model one task after another on an interactive screen",
    details: "Each task starts with a fresh context. Page Up, Page Down and the wheel scroll; Ctrl-End returns to " +
      "the end. Ctrl-C cancels the running task, or leaves when there is none.",
    arguments: [{ syntax: "[task]", description: "a first task" }],
    options: [
      ...RUN_OPTIONS,
      { flags: "--keep-context", description: "let each task see the earlier ones" },
      {
        flags: "--conversation <file>",
        description: "as --keep-context, saved in this file and continued from it",
        completes: "path",
      },
      { flags: "--resume <run folder>", description: "carry on an agent's conversation", completes: "path" },
    ],
    examples: ["pablo tui --provider openrouter"],
    load: () => import("../commands/tui.ts"),
  },
  {
    name: "acp",
    summary: "Serve the built-in runtime to an editor over the Agent Client Protocol",
    options: [{ flags: "--stdio", description: "speak on standard input and output (required)" }, ...RUN_OPTIONS],
    examples: ["pablo acp --stdio --allow-write"],
    load: () => import("../commands/acp.ts"),
  },
  {
    name: "skills list",
    summary: "List PABLO's skills and those in ~/.pablo/skills/",
    options: [FORMAT_OPTION, ...DEPLOYMENT_OPTIONS],
    examples: ["pablo skills list"],
    load: () => import("../commands/skills_list.ts"),
  },
  {
    name: "skills show",
    summary: "Print one skill",
    arguments: [{ syntax: "<name>", description: "its name, with or without pablo/ or user/ before it" }],
    options: [FORMAT_OPTION, ...DEPLOYMENT_OPTIONS],
    examples: ["pablo skills show pablo-task"],
    load: () => import("../commands/skills_show.ts"),
  },
];
