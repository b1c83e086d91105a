import { basename, dirname, join } from "node:path";
import { parse as parseToml } from "smol-toml";
import * as z from "zod";
import { scopeOf } from "../../git/scope_of.ts";
import { systemMessageOf } from "../../platform/errors.ts";
import { parseJson, readText, realPath } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { SHARED_ENTRY_MARK, type TrustCheck } from "../target.ts";
import { trustedHash } from "./hook_script.ts";
import { INSTALLATION } from "./installation.ts";
import { HOOKS_FILE } from "./project_hook.ts";

const UserConfig = z.object({
  projects: z.record(z.string(), z.object({ trust_level: z.string().optional() })).optional(),
  features: z.object({ hooks: z.boolean().optional() }).optional(),
  hooks: z.object({
    state: z.record(z.string(), z.object({ enabled: z.boolean().optional(), trusted_hash: z.string().optional() }))
      .optional(),
  }).optional(),
});

const Handler = z.object({ command: z.string().optional(), timeout: z.number().optional() });
const HooksFile = z.object({ hooks: z.object({ PreToolUse: z.array(z.object({ hooks: z.array(Handler) })) }) });

export const missingTrust: TrustCheck = (host, top) => {
  const path = join(INSTALLATION.configFolder(host), "config.toml");
  let config: z.infer<typeof UserConfig>;
  try {
    config = UserConfig.parse(parseToml(readText(path) ?? ""));
  } catch (error) {
    // A TOML error goes on to quote the file, which may hold tokens.
    const cause = error instanceof z.ZodError ? "a setting has the wrong type" : systemMessageOf(error).split("\n")[0];
    return [{ missing: `Cannot tell what Codex trusts: ${cause}`, remedy: `Mend "${path}"` }];
  }
  const main = mainCheckout(host, top);
  const level = config.projects?.[realPath(top)]?.trust_level ?? config.projects?.[main]?.trust_level;
  const folder = level === "trusted" ? [] : [{
    missing: "Codex does not trust this folder, so it offers none of its agents",
    remedy: `Start codex in "${top}" and trust the folder`,
  }];
  const hook = ourHook(main);
  if (!hook) {
    return main === realPath(top) || !ourHook(top) ? folder : [...folder, {
      missing: "Codex takes its hooks from the main checkout, which lacks PABLO's, so agents run without limits",
      remedy: `Check out a commit with ${HOOKS_FILE} in "${main}"`,
    }];
  }
  const state = config.hooks?.state?.[hook.key];
  if (state?.trusted_hash === hook.hash && state.enabled !== false && config.features?.hooks !== false) return folder;
  return [...folder, {
    missing: "PABLO's hook is unreviewed or switched off in Codex, so agents run without limits and can write",
    remedy: `Start codex in "${top}", and trust and enable the hook under /hooks`,
  }];
};

/** The key and hash under which Codex records a review of PABLO's hook. */
function ourHook(checkout: string): { key: string; hash: string } | null {
  const path = join(checkout, HOOKS_FILE);
  const groups = HooksFile.safeParse(parseJson(readText(path) ?? "")).data?.hooks.PreToolUse ?? [];
  const index = groups.findIndex(({ hooks }) => hooks[0]?.command?.includes(SHARED_ENTRY_MARK));
  const handler = groups[index]?.hooks[0];
  if (!handler) return null;
  return { key: `${path}:pre_tool_use:${index}:0`, hash: trustedHash("pre_tool_use", handler) };
}

/** A linked worktree has the trust and the hooks of its main checkout. */
function mainCheckout(host: Host, top: string): string {
  const { worktree, readable: [repository] } = scopeOf(host, top, { push: null });
  return repository && basename(repository) === ".git" ? dirname(repository) : worktree;
}
