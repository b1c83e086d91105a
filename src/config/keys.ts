import * as z from "zod";
import { BACKEND_NAMES } from "../backends/registry.ts";
import { AGENT_NAMES } from "../domain/agent_name.ts";
import { FORGE_NAMES } from "../domain/forge_name.ts";
import { PROJECT_TYPES } from "../domain/project_type.ts";
import { STATE_NAMES } from "../domain/state_name.ts";
import { TRACKER_NAMES } from "../domain/tracker_name.ts";
import { RUNTIME_NAMES } from "../runtimes/registry.ts";
import { SANDBOX_CHOICES } from "../sandbox/spec.ts";
import { BOOLEAN, DIVISOR_OF_60, integer, listOf, matching, oneOf, TEXT, type ValueType, word } from "./value_types.ts";

/** An inherited key may stand in either kind of file; the project's value wins. */
export type KeyScope = "inherited" | "global" | "project";

export type FileKind = Exclude<KeyScope, "inherited">;

export interface KeySpec {
  type: ValueType<unknown>;
  description: string;
  /** Without one, an unset key is null. */
  default?: unknown;
  /** Describes a default that is worked out from other settings. */
  derivedDefault?: string;
  required?: true;
  /** The environment variable that overrides it. */
  variable?: string;
  /** Makes it a map, with these names at each level. Every entry is then a key of its own, such as `models.work.default`. */
  levels?: readonly (readonly string[])[];
  /** An empty value switches it off, rather than leaving it to be inherited. */
  emptyIsOff?: true;
}

export interface Key extends KeySpec {
  name: string;
  scope: KeyScope;
}

const COMMAS = /\s*,\s*|\s+/;
const MINUTES = integer(1);
const MODEL = word("a model id");
const MODELS_BY_TYPE = [PROJECT_TYPES, [...AGENT_NAMES, "default"]];
const PATH = matching(/^[^\n]+$/, "a path");

const HOST_NAME: ValueType<string> = {
  label: "a host",
  schema: z.string().regex(/^([\w-]+(\.[\w-]+)*|\[?[\da-fA-F]*(:[\da-fA-F.]*){2,7}\]?)$/).toLowerCase(),
};

/** It names the project's folders and files, so it is one short, visible path segment. */
const PROJECT_NAME: ValueType<string> = {
  label: 'a name that can be a folder\'s: no "/" or "\\", no "." or "-" at the start, at most 100 bytes',
  schema: z.string().regex(/^[^./\\-][^/\\]*$/)
    .refine((name) => !/\p{Cc}/u.test(name) && new TextEncoder().encode(name).length <= 100),
};

const INHERITED_KEYS = {
  "default_model": { type: MODEL, derivedDefault: "the runtime's", description: "The model that agents launch with." },
  "pr_description_locale": {
    type: matching(/^[A-Za-z]{2,8}([-_][A-Za-z0-9]{1,8})*$/, 'a language tag, such as "en" or "pt-BR"'),
    default: "en",
    description: "The language of pull request descriptions.",
  },
  "branch_prefix": { type: word("text"), default: "", description: "Put in front of each new branch's name." },
  "sync.strategy": {
    type: oneOf(["rebase", "merge"]),
    default: "rebase",
    description: "How a task's branch takes in the primary branch.",
  },
  "sync.auto_apply": { type: BOOLEAN, default: false, description: "Let scheduled syncs act, not only report." },
  "sync.interval_minutes": {
    type: MINUTES,
    default: 30,
    description: "Time between scheduled syncs. A first install writes 720.",
  },
  "state_polling.interval_minutes": { type: MINUTES, default: 10, description: "Time between scheduled polls." },
  "state_polling.watch": {
    type: BOOLEAN,
    default: true,
    description: "Let the watcher notice changes to pull requests within seconds.",
  },
  "main_update.enabled": { type: BOOLEAN, default: true, description: "Keep the primary checkout up to date." },
  "main_update.interval_minutes": { type: MINUTES, default: 60, description: "Time between those updates." },
  "main_update.switch_branch": {
    type: BOOLEAN,
    default: false,
    description: "Let that update switch the checkout back to the primary branch.",
  },
  "testing.enabled": { type: BOOLEAN, default: true, description: "Whether a QA step follows approval." },
  "review.bot_whitelist": {
    type: listOf(TEXT, "a list of logins", COMMAS),
    default: [],
    description: "Bots whose reviews count like a person's.",
  },
  "review.comments_request_changes": {
    type: BOOLEAN,
    default: false,
    description: "Take a review that only comments as a request for changes.",
  },
  "review.rerequest": {
    type: BOOLEAN,
    default: false,
    description: "When a new round is marked ready, ask the last round's reviewers to look again.",
  },
  "ci.ignore_checks": {
    type: listOf(TEXT, "a list of texts"),
    default: [],
    description: 'Checks whose name holds one of these do not count. A first install writes ["approval"].',
  },
  "ci.grace_seconds": { type: integer(0), default: 120, description: "How long checks are given to appear." },
  "close.rebuildable": {
    type: listOf(TEXT, "a list of .gitignore patterns"),
    default: [],
    description: "More ignored files that a close may delete instead of moving them to the trash. `!` keeps one.",
  },
  "agents.allow_commands": {
    type: listOf(TEXT, "a list of command prefixes"),
    levels: [[...AGENT_NAMES, "analysts"]],
    description: "More shell commands for one agent, or for all four `analysts`. Explicit denials still win.",
  },
  "agents.sandbox": {
    type: oneOf(SANDBOX_CHOICES),
    default: "auto",
    description: "Let agents run code in a sandbox: `auto` where it works, `on` with no run without it, or `off`.",
  },
  "sandbox.paths": {
    type: listOf(PATH, "a list of paths"),
    default: [],
    description: "More files and folders that the sandbox may read. A relative path starts at the worktree.",
  },
  "sandbox.variables": {
    type: listOf(matching(/^[A-Za-z_]\w*(=[^\0]*)?$/, "a variable"), 'a list of "NAME" or "NAME=value"'),
    default: [],
    description: "More variables in the sandbox: `NAME=value`, or `NAME` to pass on PABLO's own.",
  },
  "sandbox.timeout_seconds": {
    type: integer(1, 86400),
    default: 600,
    description: "The time limit of one script in the sandbox, and of `verify_command`.",
  },
  "yolo.enabled": { type: BOOLEAN, default: false, description: "Carry out each plan and ship it, without you." },
  "yolo.max_rounds": { type: integer(1), default: 5, description: "How many such rounds a task may have." },
  "hooks.command": {
    type: TEXT,
    emptyIsOff: true,
    description: "Shell text to run when a task changes state. An empty value in a project turns it off there.",
  },
  "hooks.states": {
    type: listOf(oneOf(STATE_NAMES), "a list of state names", /\s*,\s*/),
    default: STATE_NAMES,
    derivedDefault: "all",
    description: "The states that run the hook.",
  },
  "hooks.agent_finished": { type: BOOLEAN, default: true, description: "Also run the hook when an agent ends." },
  "hooks.needs_you": { type: BOOLEAN, default: false, description: "Also run the hook when a task needs you." },
  "notifications.desktop": {
    type: BOOLEAN,
    default: true,
    description: "Show a desktop notification when a task needs you.",
  },
} satisfies Record<string, KeySpec>;

const GLOBAL_KEYS = {
  "agent_runtime": {
    type: oneOf(RUNTIME_NAMES),
    default: RUNTIME_NAMES[0],
    variable: "PABLO_AGENT_RUNTIME",
    description: "The program that runs the agents.",
  },
  "agent_backend": {
    type: oneOf(BACKEND_NAMES),
    default: BACKEND_NAMES[0],
    variable: "PABLO_AGENT_BACKEND",
    description: "Where runs take place. Left unset, it is headless until Orca is installed.",
  },
  "models": {
    type: MODEL,
    levels: MODELS_BY_TYPE,
    description: "For each project type, one model, or a model per agent with an optional `default`.",
  },
  "default_model_by_type": { type: MODEL, levels: MODELS_BY_TYPE, description: "Like `models`, and read after it." },
  "claude_code.remote_control": {
    type: BOOLEAN,
    default: true,
    variable: "PABLO_CLAUDE_REMOTE_CONTROL",
    description: "Open sessions with Remote Control.",
  },
  "agents.timeout_minutes": { type: integer(0), default: 60, description: "A run's time limit; 0 for none." },
  "agents.max_concurrent": { type: integer(1), default: 4, description: "Runs at one time; more wait their turn." },
  "dispatch.tick_minutes": { type: DIVISOR_OF_60, default: 5, description: "How often the scheduler wakes PABLO." },
  "dispatch.poll_concurrency": { type: integer(1), default: 4, description: "Projects whose jobs run at one time." },
  "dashboard_port": { type: integer(1, 65535), default: 8321, description: "The dashboard's port." },
  "dashboard_trusted_hosts": {
    type: listOf(HOST_NAME, "a list of host names or addresses, without scheme, port or wildcard", COMMAS),
    default: [],
    description: "Other names under which the dashboard answers.",
  },
  "scheduler.path": {
    type: listOf(PATH, 'a list of folders, or one text with ":" between them', /\s*:\s*/),
    default: [],
    description: "Folders for the scheduler's PATH.",
  },
  "prune.keep_days": { type: integer(1), default: 10, description: "The age at which pruning removes files." },
  "shell_completion": { type: BOOLEAN, default: true, description: "Whether installing sets up tab completion." },
} satisfies Record<string, KeySpec>;

const PROJECT_KEYS = {
  "name": { type: PROJECT_NAME, required: true, description: "The project's name, which no other may have." },
  "type": { type: oneOf(PROJECT_TYPES), required: true, description: "Selects the entry of the global `models`." },
  "repo.path": { type: PATH, required: true, description: "The primary checkout." },
  "repo.primary_branch": {
    type: word("a branch name"),
    required: true,
    description: "The branch that tasks start from and sync with.",
  },
  "repo.primary_remote": { type: word("a remote's name"), default: "origin", description: "That branch's remote." },
  "repo.forge": {
    type: oneOf(FORGE_NAMES),
    derivedDefault: "from the tracker, or else the primary remote's host",
    description: "Where pull requests live.",
  },
  "worktrees_root": {
    type: PATH,
    derivedDefault: "`~/.pablo/worktrees/<checkout's folder name>`",
    description: "The folder that holds the tasks' worktrees.",
  },
  "issue_tracker.provider": { type: oneOf(TRACKER_NAMES), required: true, description: "Where issues live." },
  "issue_tracker.project_key": {
    type: matching(/^[^\n]+$/, "one line of text"),
    required: true,
    description: "The prefix of issue keys on Jira and Linear; otherwise the stem of branch names.",
  },
  "issue_tracker.identity": { type: TEXT, description: "Your login on the tracker." },
  "issue_tracker.site": { type: word("a host name"), description: "The Jira host, for links." },
  "issue_tracker.repo": {
    type: matching(
      /^([\w.-]+(:\d+)?\/)?[\w.-]+(\/[\w.-]+)+$/,
      '"owner/repo", "host/owner/repo" or "group/subgroup/project"',
    ),
    derivedDefault: "from the primary remote",
    description: "The repository of both issues and pull requests.",
  },
  "confluence.space": { type: TEXT, description: "When set, the doctor checks access to Confluence." },
  "testing.failure_signal": {
    type: TEXT,
    description: "The pull request label, or on Jira and Linear the issue status, that means QA failed.",
  },
  "verify_command": {
    type: TEXT,
    description: "The project's test command, as Bash text. It must pass before PABLO pushes an agent's work.",
  },
  "startup_script": { type: PATH, description: "Runs in each new worktree. A relative path is looked up there." },
  "teardown_script": {
    type: PATH,
    description: "Runs in a worktree before it is removed. If it fails, the task stays.",
  },
  "models": { type: MODEL, levels: [AGENT_NAMES], description: "A model per agent." },
} satisfies Record<string, KeySpec>;

/** Loading, validation, `config explain|render|schema` and the manual's tables all come from this list. */
export const KEYS: readonly Key[] = [
  ...inScope("project", PROJECT_KEYS),
  ...inScope("global", GLOBAL_KEYS),
  ...inScope("inherited", INHERITED_KEYS),
];

type Specs = typeof INHERITED_KEYS & typeof GLOBAL_KEYS & typeof PROJECT_KEYS;

export type KeyName = keyof Specs;

export type ValueOf<Name extends KeyName> =
  | z.output<Specs[Name]["type"]["schema"]>
  | (Specs[Name] extends { default: unknown } | { required: true } ? never : null);

/** The names among these that hold one value, not a map. */
type SingleKey<Table> = { [Name in keyof Table]: Table[Name] extends { levels: unknown } ? never : Name }[keyof Table];

/** The keys that only `config.yaml` holds, and an inherited one that also decides what is installed. */
export type GlobalSettings = { [Name in SingleKey<typeof GLOBAL_KEYS> | "state_polling.watch"]: ValueOf<Name> };

/** A project's own and inherited values, by dotted key. */
export type ProjectSettings = { [Name in SingleKey<typeof PROJECT_KEYS & typeof INHERITED_KEYS>]: ValueOf<Name> };

/** The keys that a file of this kind may hold. */
export function keysOf(kind: FileKind): Key[] {
  return KEYS.filter(({ scope }) => scope === kind || scope === "inherited");
}

function inScope(scope: KeyScope, specs: Record<string, KeySpec>): Key[] {
  return Object.entries(specs).map(([name, spec]) => ({ name, scope, ...spec }));
}
