import { runStep } from "../checkout.ts";

/** Writes `main.js` and one chunk per lazily loaded module, with templates and assets inlined. */
export async function bundle(folder: string): Promise<void> {
  await runStep(Deno.execPath(), ["bundle", "--minify", "--code-splitting", "--outdir", folder, "src/main.ts"]);
}
