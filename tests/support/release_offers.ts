// What a build offers to other programs, as lines. tests/fixtures/release_1/offers.txt holds those of that release.
import { join } from "node:path";
import { COMMAND_GROUPS } from "../../src/cli/command_groups.ts";
import { createApp } from "../../src/dashboard/app.tsx";
import { readText } from "../../src/platform/files.ts";
import { serveReleases } from "./installation.ts";
import { openMcp } from "./mcp_client.ts";
import { eventually } from "./sandbox.ts";
import { openShop } from "./shop.ts";

const JSON_COMMANDS = [
  "task:list --format=json",
  "task:info shop-draft",
  "task:plan --format=json shop-in-progress",
  "task:history --format=json shop-draft",
  "agent:list --format=json",
  "stats --format=json --days=0",
  "project:list --format=json",
  "policy:check --format=json ci-analyst ls",
  "policy:show --format=json ci-analyst",
  "system:generate-agents --format=json --runtime claude-code",
];

/** These need a real repository, a forge or a model, which the stored home folder lacks. */
const LIVE_JSON_COMMANDS = [
  "task:precommit-check --json",
  "sync:run --format=json",
  "sync:log --format=json",
  "system:doctor --json",
  "system:update --check --format=json",
  "config validate --format=json",
  "config explain --format=json shop",
  "config render --format=json shop",
  "connect --format=json",
  "session-start --format=json",
  "skills list --format=json",
  "skills show --format=json pablo-task",
  "stats --format=json --by=model",
  "run --json Hello",
];

/** Lays out a stored home folder. `@ROOT@` stands for the folder that holds it. */
export function layOutHome(box, files) {
  for (const [path, text] of Object.entries(files)) {
    box.write(join(box.home, path), text.replaceAll("@ROOT@", box.root));
    const worktree = /"worktree_path": "@ROOT@([^"]+)"/.exec(text)?.[1];
    if (worktree) Deno.mkdirSync(join(box.root, worktree), { recursive: true });
  }
}

/** Needs the stored home folder, in which each task's branch is named after its state. */
export async function offersOf(box) {
  return [
    ...commandLines(),
    ...await jsonFields(box, JSON_COMMANDS),
    ...await liveJsonFields(),
    ...createApp(box.host()).routes.map(({ method, path }) => `route ${method} ${path}`),
    ...await mcpTools(box),
    ...await hookVariables(box),
  ];
}

function commandLines() {
  return COMMAND_GROUPS.flatMap(({ commands }) => commands).flatMap((command) => [
    ...[command.name, ...command.aliases ?? []].map((name) => `command ${name}`),
    ...(command.arguments ?? []).flatMap(({ choices = [] }, index) =>
      ["", ...choices].map((choice) => `argument ${command.name} ${index + 1} ${choice}`.trim())
    ),
    ...(command.options ?? []).flatMap(({ flags, choices = [] }) =>
      flags.match(/(?<=^|\s)--?[\w-]+/g).flatMap((flag) =>
        ["", ...choices].map((choice) => `flag ${command.name} ${flag} ${choice}`.trim())
      )
    ),
  ]);
}

async function jsonFields(box, commands, options = {}) {
  const lines = [];
  for (const command of commands) {
    const name = command.split(" --")[0].replace(/ shop-.*/, "");
    const fields = fieldsIn(await box.pabloJson(command.split(" "), options));
    lines.push(...fields.map((field) => `json ${name} ${field}`));
  }
  return lines;
}

async function liveJsonFields() {
  await using shop = await openShop({ program: "builtin" });
  const { box, model, repository } = shop;
  serveReleases(box).publish("v99.0.0", new Uint8Array(1));
  repository.openIssue();
  const listed = Promise.withResolvers();
  model.script = [() => listed.promise.then(() => ({ answer: "The plan." }))];
  const started = await jsonFields(box, ["task:start --format=json 1"]);
  await eventually("the agent's first request", () => model.requests.length > 0);
  const running = await jsonFields(box, ["agent:list --format=json"]);
  listed.resolve();
  const cwd = shop.record("shop-1").worktree_path;
  await box.pabloOk(["task:plan", "--wait"], { cwd });
  await eventually("the run's end in the log", () => shop.events().some(({ type }) => type === "agent_run_finished"));
  return [...started, ...running, ...await jsonFields(box, LIVE_JSON_COMMANDS, { cwd })];
}

function fieldsIn(value, path = "") {
  if (value === null) return [path];
  if (Array.isArray(value)) return [path, ...value.flatMap((item) => fieldsIn(item, `${path}[]`))];
  if (typeof value !== "object") return [path, `${path}: ${typeof value}`];
  // A date as a key is data, not a field.
  return [
    path,
    ...Object.entries(value).flatMap(([key, item]) => fieldsIn(item, `${path}.${key.replace(/^\d.*/, "*")}`)),
  ];
}

async function mcpTools(box) {
  const lines = [];
  for (const toolset of ["minimal", "curated", "full"]) {
    const { client } = await openMcp(box, { args: ["mcp", "serve", "--toolset", toolset] });
    for (const { name, inputSchema: { properties = {}, required = [] } } of (await client.listTools()).tools) {
      lines.push(
        `mcp ${name} is in ${toolset}`,
        `mcp ${name} requires [${required}]`,
        ...Object.keys(properties).map((input) => `mcp ${name} takes ${input}`),
      );
    }
  }
  return lines;
}

/** The stored project's hook saves its environment. */
async function hookVariables(box) {
  await box.pabloOk(["task:waiting", "shop-draft"]);
  const saved = await eventually("the hook", () => readText(join(box.home, "hook-variables")));
  return saved.match(/^PABLO_\w+/gm).map((name) => `hook ${name}`);
}
