import { decodeText } from "../platform/decode_text.ts";
import { systemMessageOf } from "../platform/errors.ts";
import { normaliseText } from "../platform/files.ts";
import { absolutePath, type Host } from "../platform/host.ts";
import { SetupError } from "./setup_error.ts";

/** The text of a file that the user named, such as "the policy". */
export function readOptionFile(host: Host, what: string, given: string): string {
  try {
    return normaliseText(decodeText(Deno.readFileSync(absolutePath(host, given))));
  } catch (error) {
    throw new SetupError("invalid_configuration", `Cannot read ${what} "${given}": ${systemMessageOf(error)}`);
  }
}
