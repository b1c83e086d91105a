import { removeUnusedBuilds } from "../../install/unpacked_builds.ts";
import type { Call } from "../command.ts";

export function run(call: Call): Promise<void> {
  return removeUnusedBuilds(call.host);
}
