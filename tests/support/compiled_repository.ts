import { join } from "node:path";
import { removePath } from "../../src/platform/files.ts";
import { PABLO, type Sandbox } from "./sandbox.ts";

/** Puts `pablo` on the sandbox's PATH, or takes it off. A new sandbox has none. */
export function setPabloOnPath(box: Sandbox, isInstalled: boolean) {
  removePath(join(box.bin, "pablo"));
  if (isInstalled) Deno.symlinkSync(PABLO, join(box.bin, "pablo"));
}

/**
 * A teammate's fresh clone of a repository whose lead compiled and committed `files`, given by their path from its
 * top. It also holds `README.md` and `src/app.txt`. Returns the clone's top and what `compile` printed.
 */
export async function compiledRepository(
  box: Sandbox,
  targets: string[],
  files: Record<string, string>,
  { name = "shop", withPablo = true } = {},
) {
  const lead = join(box.root, "lead", name);
  const all = {
    "README.md": "# Shop\n",
    "src/app.txt": "The shop opens at nine.\n",
    ".pablo/compile.yaml": `targets: [${targets.join(", ")}]\n`,
    ...files,
  };
  for (const [path, content] of Object.entries(all)) box.write(join(lead, path), content);
  await box.git(lead, "init", "--quiet", "--initial-branch=main");
  const report = await box.pabloOk(["compile"], { cwd: lead });
  await box.git(lead, "add", "--all");
  await box.git(lead, "commit", "--quiet", "--message", "Compile the agents");
  const top = join(box.root, "code", name);
  await box.git(box.root, "clone", "--quiet", lead, top);
  setPabloOnPath(box, withPablo);
  return { top, report };
}
