// The settings of `run`, `tui` and `acp`, which flags and a deployment's TOML both fill.
import * as z from "zod";
import { isTable } from "./dotted_keys.ts";
import { PROVIDER_NAMES, REASONING_EFFORTS } from "./model/providers.ts";

/** Without a dot, so that a dotted key has one reading. */
export const SettingName = z.string().regex(
  /^[A-Za-z_][\w-]*$/,
  "a name holds letters, digits, _ and -, and starts with a letter",
);

/** Stricter, so that most keys pasted here are refused instead of being printed as a variable to set. */
const VariableName = z.string().regex(/^[A-Za-z_]\w*$/, "it takes a variable's name, never a secret");

export const Location = z.discriminatedUnion("base", [
  z.strictObject({ base: z.literal("binding"), name: SettingName, path: z.string() }),
  z.strictObject({ base: z.enum(["config", "source", "workspace"]), path: z.string() }),
], {
  error: ({ input }) => isTable(input) ? undefined : 'a path is a table, such as { base = "config", path = "folder" }',
});

const Milliseconds = z.int().min(1).max(86_400_000);
const CallLimit = z.union([z.int().min(0), z.literal("unlimited")], 'it takes a whole number or "unlimited"');

export const Address = z.url({ protocol: /^https?$/, error: "it takes an http or https address" }).refine(
  (url) => !/^[^/]*\/\/[^/]*@|[?&][^=&]*(key|token|secret|password)[^=&]*=/i.test(url),
  "it holds a secret, which belongs in [credentials]",
);

const SERVER_LIMITS = {
  required: z.boolean().default(false),
  startup_timeout_ms: Milliseconds.default(30_000),
  operation_timeout_ms: Milliseconds.default(60_000),
};

/** A variable's or header's name, and the credential that fills it. */
const CredentialNames = z.record(SettingName, z.string()).default({});

const Server = z.discriminatedUnion("transport", [
  z.strictObject({
    transport: z.literal("stdio"),
    command: z.string().min(1),
    args: z.array(z.string()).default([]),
    cwd: Location.optional(),
    env: CredentialNames,
    ...SERVER_LIMITS,
  }),
  z.strictObject({ transport: z.literal("http"), url: Address, headers: CredentialNames, ...SERVER_LIMITS }),
]);

const ToolRules = z.array(z.strictObject({
  id: z.string().optional(),
  value: z.string().regex(/^mcp\/(\*|[^/]+\/.+)$/, 'it takes "mcp/<server>/<tool>"'),
}, 'a rule is a table, such as { value = "mcp/<server>/<tool>" }')).default([]);

const ToolPolicy = z.strictObject({
  tools: z.strictObject({ default: z.enum(["allow", "deny"]).default("deny"), allow: ToolRules, deny: ToolRules }),
});

export const RunOptions = z.strictObject({
  model: z.strictObject({
    provider: z.enum([...PROVIDER_NAMES, "compatible"]).optional(),
    id: z.string().optional(),
    endpoint: z.string().optional(),
    credential: z.string().optional(),
    env_file: Location.optional(),
    reasoning_effort: z.enum(REASONING_EFFORTS).optional(),
    reasoning_budget_tokens: z.int().min(1).optional(),
  }).prefault({}),
  run: z.strictObject({ workspace: Location.optional(), policy: Location.optional() }).prefault({}),
  shell: z.strictObject({ enabled: z.boolean().default(true) }).prefault({}),
  filesystem: z.strictObject({ enabled: z.boolean().default(true), write: z.boolean().default(false) }).prefault({}),
  limits: z.strictObject({
    max_model_calls: CallLimit.default("unlimited"),
    max_tool_calls: CallLimit.default("unlimited"),
    max_run_duration_ms: Milliseconds.default(3_600_000),
    max_tool_duration_ms: Milliseconds.default(120_000),
    max_context_tokens: z.int().min(1000).optional(),
  }).prefault({}),
  output: z.strictObject({
    schema: z.union([z.string(), Location], "it takes a JSON Schema as text, or a path").optional(),
  }).prefault({}),
  interfaces: z.strictObject({ cli_output: z.enum(["text", "json"]).default("text") }).prefault({}),
  trace: z.strictObject({
    path: Location.optional(),
    capture_content: z.boolean().default(false),
    parent: z.string().optional(),
    state: z.string().optional(),
  }).prefault({}),
  skills: z.strictObject({
    activate: z.array(z.string()).default([]),
    roots: z.record(SettingName, Location).default({}),
  }).prefault({}),
  mcp: z.strictObject({
    servers: z.record(SettingName, Server).default({}),
    policies: z.array(ToolPolicy, "each one starts with [[options.mcp.policies]], in double brackets").default([]),
  }).prefault({}),
});

export const Credential = z.strictObject({
  consumer: z.enum(
    [...PROVIDER_NAMES, "compatible"].map((name) => `provider.${name}`).concat(
      "mcp.environment",
      "mcp.headers",
    ),
  ),
  sources: z.array(z.discriminatedUnion("kind", [
    z.strictObject({ kind: z.literal("environment"), name: VariableName }),
    z.strictObject({
      kind: z.literal("file"),
      path: Location,
      encoding: z.enum(["utf8", "dotenv"]).default("utf8"),
      key: SettingName.optional(),
    }).refine(({ encoding, key }) => (encoding === "dotenv") === (key !== undefined), {
      error: 'key and encoding = "dotenv" go together',
    }),
  ], 'a secret is never written here: kind is "environment" or "file"')).min(1),
});

export type Location = z.infer<typeof Location>;
export type RunOptions = z.infer<typeof RunOptions>;
export type Credential = z.infer<typeof Credential>;
export type ServerOptions = z.infer<typeof Server>;

/** The options, with what it takes to follow their references. */
export interface RunPlan {
  options: RunOptions;
  credentials: Record<string, Credential>;
  /** Whether a deployment's file is behind it. */
  isDeployed: boolean;
  locate(location: Location): string;
}

/** What one flag sets. The key is dotted, and starts below `options`. */
export interface FlagSetting {
  flag: string;
  key: string;
  value: unknown;
}

export function workspaceOf({ options, locate }: RunPlan): string {
  return options.run.workspace ? locate(options.run.workspace) : ".";
}
