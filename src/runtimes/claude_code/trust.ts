import { dirname, join, resolve } from "node:path";
import { isDirectory, readJson, readText, realPath } from "../../platform/files.ts";
import type { TrustCheck } from "../target.ts";
import { stateFile } from "./state_file.ts";

interface TrustedProjects {
  projects?: Record<string, { hasTrustDialogAccepted?: unknown } | null>;
}

export const missingTrust: TrustCheck = ({ env }, top) => {
  const folder = realPath(mainCheckoutOf(top));
  const state = readJson(stateFile(env)) as TrustedProjects | null | undefined;
  if (state?.projects?.[folder]?.hasTrustDialogAccepted === true) return [];
  return [{
    missing: `the folder "${folder}" is not trusted, so an agent started in a subfolder runs without the guard`,
    remedy: `Start claude once in "${folder}" and accept its question.`,
  }];
};

/** Claude Code looks up a linked worktree's trust under its main checkout. */
function mainCheckoutOf(top: string): string {
  const link = join(top, ".git");
  const [, gitFolder] = /^gitdir: (.*\/\.git)\/worktrees\//.exec(isDirectory(link) ? "" : readText(link) ?? "") ?? [];
  return gitFolder ? dirname(resolve(top, gitFolder)) : top;
}
