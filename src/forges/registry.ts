import type { ForgeName } from "../domain/forge_name.ts";
import type { ForgeInfo } from "./forge.ts";
import { GITEA } from "./gitea/about.ts";
import { GITHUB } from "./github/about.ts";
import { GITLAB } from "./gitlab/about.ts";

/** By the value of `repo.forge`. */
export const FORGES: Record<ForgeName, ForgeInfo> = { github: GITHUB, gitlab: GITLAB, gitea: GITEA };
