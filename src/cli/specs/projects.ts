import { FORGE_NAMES } from "../../domain/forge_name.ts";
import { PROJECT_TYPES } from "../../domain/project_type.ts";
import { TRACKER_NAMES } from "../../domain/tracker_name.ts";
import type { CommandSpec } from "../command.ts";
import { RUN_OPTIONS } from "./builtin.ts";
import { FORMAT_OPTION, PROJECT_ARGUMENT, YES_OPTION } from "./shared.ts";

const PROJECT_OR_GLOBAL = { ...PROJECT_ARGUMENT, description: "a project (default: the global settings)" };

export const PROJECT_COMMANDS: readonly CommandSpec[] = [
  {
    name: "project:new",
    summary: "Add a git checkout as a project",
    details: "In a terminal, it asks about each setting that no flag gives. Elsewhere, or with --yes, defaults apply.",
    arguments: [{ syntax: "[name]", description: "the project's name (default: the checkout's folder name)" }],
    options: [
      { flags: "--path <path>", description: "the checkout (default: the one you are in)", completes: "path" },
      { flags: "--type <type>", description: "the kind of project (default: work)", choices: PROJECT_TYPES },
      {
        flags: "--forge <forge>",
        description: "where pull requests live (default: by the remote's host)",
        choices: FORGE_NAMES,
      },
      { flags: "--tracker <tracker>", description: "where issues live (default: the forge)", choices: TRACKER_NAMES },
      { flags: "--key <key>", description: "prefix of issue keys or branch names (default: the name in capitals)" },
      { flags: "--identity <login>", description: "your login on the tracker" },
      { flags: "--site <host>", description: "the Jira host" },
      { flags: "--confluence-space <space>", description: "the Confluence space" },
      { flags: "--repo <owner/repo>", description: "the repository of issues and pull requests" },
      { flags: "--failure-signal <text>", description: "the label or issue status that means QA failed" },
      { flags: "--no-qa", description: "no QA step follows approval" },
      { flags: "--branch-prefix <text>", description: "put in front of each new branch's name" },
      { ...YES_OPTION, description: "ask nothing and take the defaults" },
    ],
    examples: [
      "pablo project:new",
      "pablo project:new shop --path ~/code/shop --no-qa --yes",
      'pablo project:new --tracker jira --site acme.atlassian.net --key SHOP --failure-signal "QA Failed"',
    ],
    load: () => import("../commands/project_new.ts"),
  },
  {
    name: "project:list",
    summary: "List the projects",
    options: [FORMAT_OPTION],
    examples: ["pablo project:list", "pablo project:list --format=json"],
    load: () => import("../commands/project_list.ts"),
  },
  {
    name: "project:remove",
    summary: "Remove a project that has no tasks",
    details: "Deletes only the project's YAML file. Its checkout and branches stay.",
    arguments: [{ syntax: "<name>", description: "the project", completes: "project" }],
    examples: ["pablo project:remove shop"],
    load: () => import("../commands/project_remove.ts"),
  },
  {
    name: "config validate",
    aliases: ["system:config:validate"],
    summary: "Check every configuration file",
    details: "Exits with 1 on any error. Unknown keys are warnings. With --config it checks that deployment instead, " +
      "and prints its fingerprint or exits with 2.",
    options: [FORMAT_OPTION, ...RUN_OPTIONS],
    examples: ["pablo config validate", "pablo config validate --format=json"],
    load: () => import("../commands/config_validate.ts"),
  },
  {
    name: "config explain",
    summary: "Show each setting in effect and where it comes from",
    arguments: [PROJECT_OR_GLOBAL],
    options: [FORMAT_OPTION, ...RUN_OPTIONS],
    examples: ["pablo config explain", "pablo config explain shop"],
    load: () => import("../commands/config_explain.ts"),
  },
  {
    name: "config render",
    summary: "Print the settings in effect as YAML, or a deployment as TOML",
    arguments: [PROJECT_OR_GLOBAL],
    options: [FORMAT_OPTION, ...RUN_OPTIONS],
    examples: ["pablo config render shop"],
    load: () => import("../commands/config_render.ts"),
  },
  {
    name: "config schema",
    summary: "Print a JSON Schema for editors",
    arguments: [{ syntax: "[kind]", description: "one kind of file (default: both)", choices: ["global", "project"] }],
    options: [{ ...FORMAT_OPTION, choices: ["json"] }],
    examples: ["pablo config schema > ~/.pablo/schema.json"],
    load: () => import("../commands/config_schema.ts"),
  },
];
