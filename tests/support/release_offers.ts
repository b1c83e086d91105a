// What a build offers to other programs, as lines. tests/fixtures/release_1/offers.txt holds those of that release.
import { join } from "node:path";
import { COMMAND_GROUPS } from "../../src/cli/command_groups.ts";
import { createApp } from "../../src/dashboard/app.tsx";
import { readText } from "../../src/platform/files.ts";
import { openMcp } from "./mcp_client.ts";
import { eventually } from "./sandbox.ts";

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
    ...await jsonFields(box),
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

async function jsonFields(box) {
  const lines = [];
  for (const command of JSON_COMMANDS) {
    const words = command.split(" ");
    lines.push(...fieldsIn(await box.pabloJson(words)).map((field) => `json ${words[0]} ${field}`));
  }
  return lines;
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
  const { tools } = await (await openMcp(box)).client.listTools();
  return tools.flatMap(({ name, inputSchema: { properties = {}, required = [] } }) => [
    `mcp ${name} requires [${required}]`,
    ...Object.keys(properties).map((input) => `mcp ${name} takes ${input}`),
  ]);
}

/** The stored project's hook saves its environment. */
async function hookVariables(box) {
  await box.pabloOk(["task:waiting", "shop-draft"]);
  const saved = await eventually("the hook", () => readText(join(box.home, "hook-variables")));
  return saved.match(/^PABLO_\w+/gm).map((name) => `hook ${name}`);
}
