import { PabloError } from "../../platform/errors.ts";
import type { RepositoryLayout } from "../target.ts";

function unsupported(): never {
  throw new PabloError("This target has no repository layout");
}

export const layout: RepositoryLayout = {
  folders: { agent: [], command: [], skill: [] },
  agent: unsupported,
  command: unsupported,
  skill: unsupported,
  explain: unsupported,
};
