import assert from "node:assert/strict";
import { dirname, join, relative } from "node:path";
import pathPackage from "path-browserify";
import { inCheckout } from "../../scripts/checkout.ts";
import { filesUnder } from "../../src/backup/layout.ts";
import { FORGE_NAMES } from "../../src/domain/forge_name.ts";
import { FORGES } from "../../src/forges/registry.ts";

/** Lowest first. A folder may import only from folders before it. */
const LAYERS = [
  ...["platform", "policy", "domain"],
  ...[
    "git",
    "sandbox",
    "forges",
    "engine",
    "trackers",
    "runtimes",
    "backends",
    "guard",
    "compiler",
    "config",
    "analytics",
  ],
  ...["runs", "tasks", "inbox", "poller", "sync", "yolo", "supervisor", "dispatch", "install", "backup", "doctor"],
  ...["dashboard", "mcp", "demo", "cli", "main.ts"],
];

const SOURCE = inCheckout("src");
const modules = filesUnder("", SOURCE).map(([name]) => name.slice(1)).filter((name) => /\.tsx?$/.test(name));
const textOf = (module) => Deno.readTextFileSync(join(SOURCE, module));
const layerOf = (module) => LAYERS.indexOf(module.split("/")[0]);

function importsOf(module, pattern = /(?:from |import\()"(\.[^"]+\.tsx?)"/g) {
  return [...textOf(module).matchAll(pattern)].map(([, path]) => relative(SOURCE, join(SOURCE, dirname(module), path)));
}

/** Each import that `isWrong` picks, as `module -> target`. */
function importsWhere(isWrong) {
  return modules.flatMap((module) =>
    importsOf(module).filter((target) => isWrong(module, target)).map((target) => `${module} -> ${target}`)
  );
}

Deno.test("imports run one way, from the interfaces down to the platform", () => {
  assert.deepEqual(modules.filter((module) => layerOf(module) < 0), [], "Add the new folder to LAYERS");
  assert.deepEqual(importsWhere((module, target) => layerOf(target) > layerOf(module)), []);
});

Deno.test("the top level of tasks/ imports none of its subfolders", () => {
  assert.deepEqual(
    importsWhere((module, target) => dirname(module) === "tasks" && dirname(target).startsWith("tasks/")),
    [],
  );
});

Deno.test("the compiler imports neither the settings nor the trackers", () => {
  assert.deepEqual(
    importsWhere((module, target) => module.startsWith("compiler/") && /^(config|trackers)\//.test(target)),
    [],
  );
});

Deno.test("no type name is exported twice", () => {
  const definitions = modules.flatMap((module) =>
    [...textOf(module).matchAll(/^export (?:interface|type|enum|(?:abstract )?class) (\w+)/gm)].map(([, name]) => ({
      name,
      module,
    }))
  );
  const repeated = [...Map.groupBy(definitions, ({ name }) => name)].filter(([, found]) => found.length > 1);
  assert.deepEqual(repeated.map(([name, found]) => `${name}: ${found.map(({ module }) => module).join(", ")}`), []);
});

Deno.test("no module imports itself through others", () => {
  const finished = new Set();
  const visit = (module, path) => {
    assert.ok(!path.includes(module), `Cycle: ${[...path.slice(path.indexOf(module)), module].join(" -> ")}`);
    if (finished.has(module)) return;
    for (const target of importsOf(module, /from "(\.[^"]+\.tsx?)"/g)) visit(target, [...path, module]);
    finished.add(module);
  };
  for (const module of modules) visit(module, []);
});

Deno.test("every module is reached from the entry point", () => {
  const reached = new Set(["main.ts"]);
  for (const module of reached) importsOf(module).forEach((target) => reached.add(target));
  assert.deepEqual(modules.filter((module) => !reached.has(module)), []);
});

Deno.test("only the platform starts programs or reads the process's environment", () => {
  const outside = modules.filter((module) => !module.startsWith("platform/"));
  assert.deepEqual(
    outside.filter((module) => /Deno\.(Command|env)\b|"dax"|node:child_process/.test(textOf(module))),
    [],
  );
});

Deno.test("the folder of a runtime, backend, forge or tracker is entered only through its registry", () => {
  const folderOf = (module) => /^(runtimes|backends|forges|trackers)\/(?!shared\/)\w+(?=\/)/.exec(module)?.[0];
  const entries = modules.filter((module) => !module.endsWith("/registry.ts") && module !== "trackers/probes.ts")
    .flatMap((module) =>
      importsOf(module).map(folderOf).filter((folder) => folder && folder !== folderOf(module))
        .map((folder) => `${dirname(module)} -> ${folder}`)
    );
  // OpenChamber's sessions are OpenCode's, and a forge's issues come through the same client as its pull requests.
  assert.deepEqual([...new Set(entries)].sort(), [
    "backends/openchamber -> runtimes/opencode",
    ...FORGE_NAMES.map((name) => `trackers/${name} -> forges/${name}`).sort(),
  ]);
});

Deno.test("zod is imported as a namespace, or the bundle would keep all of it for every command to load", () => {
  assert.deepEqual(modules.filter((module) => /^import (\{|z ).* from "zod"/m.test(textOf(module))), []);
});

Deno.test("the package that replaces node:path in the build has all that is imported from it", () => {
  const imported = modules.flatMap((module) =>
    /^import \{([^}]*)\} from "node:path"/m.exec(textOf(module))?.[1].match(/\w+/g) ?? []
  );
  assert.ok(imported.includes("join"));
  assert.deepEqual(imported.filter((name) => !(name in pathPackage)), []);
});

Deno.test("outside a forge's own folders, no code names it or its tool", () => {
  const mayName = new RegExp([
    `^(forges|trackers)/(${FORGE_NAMES.join("|")}|registry\\.ts)`,
    "^(domain/forge_name|compiler/embedded_templates)\\.ts",
    // The guard's tables, and the variables that no program may inherit.
    "^(policy/|platform/program\\.ts)",
    "^(demo/|cli/specs/builtin\\.ts)",
    // Copilot is GitHub's, and so is the CI for which `pablo compile` writes annotations.
    "^(runtimes/copilot/|cli/(github_annotation|commands/compile)\\.ts)",
  ].join("|"));
  const names = Object.entries(FORGES).flatMap(([name, { program }]) => [name, `\\b${program}(\\b|_)`]);
  const harmless = /^\s*(\/\/|\/?\*).*|"\.github\b|setup-github|https:\/\/github\.com\/acme/gm;
  const found = modules.filter((module) => !mayName.test(module)).flatMap((module) =>
    textOf(module).replace(harmless, "").match(new RegExp(`.*(${names.join("|")}).*`, "gi"))
      ?.map((line) => `${module}: ${line.trim()}`) ?? []
  );
  assert.deepEqual(found, []);
});
