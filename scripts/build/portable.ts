import { createHash } from "node:crypto";
import { writeFileAtomically } from "../../src/platform/atomic_file.ts";
import { listFolder, pathExists } from "../../src/platform/files.ts";
import { inCheckout } from "../checkout.ts";
import { editChunks } from "./bundle.ts";
import { HEAP_LIMITS } from "./compile.ts";
import headerTemplate from "./portable_header.sh" with { type: "text" };
import { packTar, type TarEntry } from "modern-tar";

/** Writes a self-extracting executable: a shell header, then the running Deno and the bundle, which it edits. */
export async function buildPortable(bundleFolder: string, output: string): Promise<void> {
  editChunks(bundleFolder, withHiddenImports);
  const deno = await denoArchive();
  const code = await archive(listFolder(bundleFolder).map(({ name }) => [name, `${bundleFolder}/${name}`]));
  const header = renderHeader({
    HASH: createHash("sha256").update(deno).update(code).digest("hex").slice(0, 16),
    HEAP_LIMITS,
    DENO_SIZE: String(deno.length),
    CODE_SIZE: String(code.length),
  });
  writeFileAtomically(output, await new Blob([header, deno, code]).bytes(), { mode: 0o755 });
}

/** Before it starts, `deno run` reads every module that a literal `import()` leads to, which here is all of PABLO. */
function withHiddenImports(code: string): string {
  return code.replace(/\bimport\(("\.\/[\w-]+\.js")\)/g, "import(String($1))");
}

/** Compressing Deno is most of a build's time, so its archive is kept. */
async function denoArchive(): Promise<Uint8Array<ArrayBuffer>> {
  const cached = inCheckout(".cache", `deno-${Deno.version.deno}-${Deno.build.target}.tar.gz`);
  if (!pathExists(cached)) writeFileAtomically(cached, await archive([["deno", Deno.execPath()]]));
  return await Deno.readFile(cached);
}

/** With fixed times and owners, so that the same input gives the same bytes. */
async function archive(files: [name: string, path: string][]): Promise<Uint8Array<ArrayBuffer>> {
  const entries = files.map(([name, path]): TarEntry => {
    const body = Deno.readFileSync(path);
    return { header: { name, size: body.length, mode: 0o755, mtime: new Date("2026-01-01Z") }, body };
  });
  const tar = new Blob([new Uint8Array(await packTar(entries))]);
  return await new Response(tar.stream().pipeThrough(new CompressionStream("gzip"))).bytes();
}

function renderHeader(values: Record<string, string>): string {
  const sizeMarker = "@HEADER_SIZE@";
  const header = headerTemplate.replace(/@(\w+)@/g, (marker, name: string) => values[name] ?? marker);
  // Padded to the marker's length, so that stating the size does not change it.
  return header.replace(sizeMarker, String(new TextEncoder().encode(header).length).padEnd(sizeMarker.length));
}
