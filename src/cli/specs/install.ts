import { BACKEND_NAMES } from "../../backends/registry.ts";
import { SHELL_NAMES } from "../../install/completion/shells.ts";
import { RUNTIME_NAMES } from "../../runtimes/registry.ts";
import type { CommandSpec } from "../command.ts";
import { RUN_OPTIONS } from "./builtin.ts";
import { FORMAT_OPTION } from "./shared.ts";

export const INSTALL_COMMANDS: readonly CommandSpec[] = [
  {
    name: "system:install",
    summary: "Install PABLO, its agents and its services",
    details: "Safe to repeat. What no flag names stays as it was, and a file that is not PABLO's is never replaced.",
    options: [
      { flags: "--runtime <name>", description: "the program that runs the agents", choices: RUNTIME_NAMES },
      { flags: "--backend <name>", description: "where the agents run", choices: BACKEND_NAMES },
      { flags: "--model <id>", description: "the default model" },
      { flags: "--port <n>", description: "the dashboard's port" },
      { flags: "--with-web", description: "run the dashboard as a service" },
      { flags: "--without-web", description: "no dashboard service" },
      { flags: "--with-scheduler", description: "run the background jobs as services" },
      { flags: "--without-scheduler", description: "no services at all" },
      { flags: "--with-completion", description: "install shell completion" },
      { flags: "--without-completion", description: "no shell completion" },
      { flags: "--guided", description: "choose among the tools found, asking in a terminal, as the installer does" },
      { flags: "-v, --verbose", description: "list unchanged files and passed checks too" },
    ],
    examples: ["pablo system:install", "pablo system:install --backend headless --without-web"],
    load: () => import("../commands/system_install.ts"),
  },
  {
    name: "system:uninstall",
    summary: "Remove PABLO and keep your data",
    details: "Removes the executable, links, services, completion and the PATH entry. Tasks and worktrees stay.",
    examples: ["pablo system:uninstall"],
    load: () => import("../commands/system_uninstall.ts"),
  },
  {
    name: "system:update",
    aliases: ["update"],
    summary: "Update to the latest release, or to a named one",
    details: "Agent runs in progress go on. If the new release cannot install itself, the old one comes back.",
    arguments: [{ syntax: "[release]", description: "a release such as v1.2.0 (default: the latest, if newer)" }],
    options: [
      { flags: "--check", description: "only say whether there is an update" },
      FORMAT_OPTION,
      { flags: "--no-install", description: "replace the executable without running system:install" },
      { flags: "--rollback", description: "go back to the release before the last update" },
    ],
    examples: ["pablo update", "pablo update --check --format=json", "pablo update --rollback"],
    load: () => import("../commands/system_update.ts"),
  },
  {
    name: "system:doctor",
    aliases: ["doctor"],
    summary: "Check the configuration, tools, agents, guard and services",
    details: "Each problem comes with the way to mend it. Exits with 1 if any check fails; warnings do not count. " +
      "In a repository with .pablo/compile.yaml it also checks the sources, the compiled files, pablo on PATH and " +
      "each program's trust; without ~/.pablo, only those. With --config or another option of a run, it checks " +
      "only that run's workspace, provider and MCP servers.",
    options: [
      FORMAT_OPTION,
      { flags: "--json", description: "the same as --format=json" },
      { flags: "--probe <what>", description: "contact the provider or the MCP servers", choices: ["provider", "mcp"] },
      ...RUN_OPTIONS,
    ],
    examples: ["pablo doctor", "pablo doctor --json", "pablo doctor --probe provider"],
    load: () => import("../commands/system_doctor.ts"),
  },
  {
    name: "system:setup",
    summary: "Show the next thing to install, log in to or mend",
    details: "Runs the doctor's checks and stops at the first that fails. Repeat it until none does.",
    examples: ["pablo system:setup"],
    load: () => import("../commands/system_setup.ts"),
  },
  {
    name: "completion",
    summary: "Print the completion script for a shell",
    arguments: [{ syntax: "<shell>", description: "the shell", choices: SHELL_NAMES }],
    examples: ['eval "$(pablo completion bash)"', "pablo completion fish | source"],
    load: () => import("../commands/completion.ts"),
  },
  {
    name: "internal:complete",
    hidden: true,
    summary: "List what may complete a command line",
    arguments: [{ syntax: "[words...]", description: "the words after pablo; the last is being typed" }],
    load: () => import("../commands/internal_complete.ts"),
  },
  {
    name: "internal:remove-unused-builds",
    hidden: true,
    summary: "Remove the unpacked copies of portable builds that nothing uses",
    load: () => import("../commands/internal_remove_unused_builds.ts"),
  },
];
