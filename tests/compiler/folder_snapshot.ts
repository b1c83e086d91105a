import { join } from "node:path";
import { listFolder } from "../../src/platform/files.ts";

/** The text of every file below a folder, by relative path. */
export function folderSnapshot(root, folder = "") {
  return Object.fromEntries(
    listFolder(join(root, folder)).flatMap(({ name, isDirectory }) => {
      const path = join(folder, name);
      return isDirectory
        ? Object.entries(folderSnapshot(root, path))
        : [[path, Deno.readTextFileSync(join(root, path))]];
    }),
  );
}
