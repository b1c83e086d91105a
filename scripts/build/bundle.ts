import { join } from "node:path";
import { pathToFileURL } from "node:url";
import manifest from "../../deno.json" with { type: "json" };
import { listFolder } from "../../src/platform/files.ts";
import { inCheckout, runStep } from "../checkout.ts";
import { precompiledModule, precompiledProfiles } from "./precompile.ts";

/** Writes `main.js` and one chunk per lazily loaded module, with assets inlined and the templates precompiled. */
export async function bundle(folder: string): Promise<void> {
  const scratch = await Deno.makeTempDir({ prefix: "pablo-precompiled-" });
  try {
    const precompiled = join(scratch, "built_in_agent_set.js");
    await Deno.writeTextFile(precompiled, precompiledModule());
    const profiles = join(scratch, "built_in_profiles.js");
    await Deno.writeTextFile(profiles, precompiledProfiles());
    const importMap = join(scratch, "import_map.json");
    const swap = {
      [urlOf(inCheckout("src/compiler/built_in_agent_set.ts"))]: urlOf(precompiled),
      [urlOf(inCheckout("src/compiler/built_in_profiles.ts"))]: urlOf(profiles),
      // The same library as ES modules: a command loads only the parts it uses, and none of Node's `process`.
      yaml: new URL("../browser/index.js", import.meta.resolve("yaml")).href,
      // Node's own POSIX code as a package. Deno's `node:path` takes 10 ms to load, and every command needs it.
      "node:path": manifest.imports["path-browserify"],
    };
    await Deno.writeTextFile(importMap, JSON.stringify({ imports: { ...packageImports(), ...swap } }));
    // Never --minify: it inlines a `using` variable that is read once, and the lock or file is then never released.
    const flags = ["--code-splitting", "--import-map", importMap, "--outdir", folder];
    await runStep(Deno.execPath(), ["bundle", ...flags, "src/main.ts"]);
    editChunks(folder, withoutCommonJsLoader);
    editChunks(folder, withKilledAsFailure);
    editChunks(folder, withoutTranslations);
  } finally {
    await Deno.remove(scratch, { recursive: true });
  }
}

/** Patches every chunk. A patch that changes none is an error: a new bundler would otherwise undo it unnoticed. */
export function editChunks(folder: string, edit: (code: string) => string): void {
  let hasMatched = false;
  for (const { name } of listFolder(folder)) {
    const code = Deno.readTextFileSync(join(folder, name));
    const edited = edit(code);
    hasMatched ||= edited !== code;
    Deno.writeTextFileSync(join(folder, name), edited);
  }
  if (!hasMatched) {
    throw new Error(`The patch ${edit.name} matches nothing in "${folder}". Adapt it to the bundler's output.`);
  }
}

/** The bundler has every command start Node's module loader, though what is left to `require` is all built in. */
function withoutCommonJsLoader(code: string): string {
  return code.replace(
    /^import \{ createRequire as (\w+) \} from "node:module";\nvar __require = \1\(import\.meta\.url\);$/m,
    "var __require = (name) => process.getBuiltinModule(name);",
  );
}

/** dax gives exit code 0 to a program that a signal killed, so a git that ran out of memory would pass for a success. */
function withKilledAsFailure(code: string): string {
  return code.replace(/(exitResolvers\.resolve\(\w+ \?\? )0\)/, "$1137)");
}

/** zod's messages in other languages are half of its code. Nothing uses them, but `import { z }` in a library keeps them. */
function withoutTranslations(code: string): string {
  return code.split(/^(?=\/\/ \S+\.js$)/m).map((part) => {
    const language = part.match(/^.*\/zod\/.*\/locales\/([\w-]+)\.js\n/)?.[1];
    if (language === "index") return "var locales_exports = { en: en_default };\n";
    return language === undefined || language === "en" ? part : "";
  }).join("");
}

/** An import map replaces the one in deno.json and, unlike it, needs a second entry for a package's subpaths. */
function packageImports(): Record<string, string> {
  return Object.fromEntries(
    Object.entries(manifest.imports).flatMap(([name, target]) => [
      [name, target],
      [`${name}/`, `${target.replace("npm:", "npm:/")}/`],
    ]),
  );
}

function urlOf(path: string): string {
  return pathToFileURL(Deno.realPathSync(path)).href;
}
