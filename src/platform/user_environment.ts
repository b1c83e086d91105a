import type { Environment } from "./paths.ts";

/** The process's environment as the user set it: the portable build's header borrows DENO_DIR, and this returns it. */
export function userEnvironment(): Environment {
  const { PABLO_USER_DENO_DIR: usersDenoDir, ...env } = Deno.env.toObject();
  return usersDenoDir === undefined ? env : { ...env, DENO_DIR: usersDenoDir || undefined };
}
