import { systemMessageOf } from "../platform/errors.ts";
import { normaliseText } from "../platform/files.ts";
import { absolutePath, type Host } from "../platform/host.ts";
import { SetupError } from "./setup_error.ts";

/** The text of a file that the user named, such as "the policy". */
export function readOptionFile(host: Host, what: string, given: string): string {
  try {
    const bytes = Deno.readFileSync(absolutePath(host, given));
    // Windows PowerShell's `>` writes UTF-16.
    const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8";
    return normaliseText(new TextDecoder(encoding).decode(bytes));
  } catch (error) {
    throw new SetupError("invalid_configuration", `Cannot read ${what} "${given}": ${systemMessageOf(error)}`);
  }
}
