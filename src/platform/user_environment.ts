import type { Environment } from "./paths.ts";

/** The environment as the user set it. The portable build's start-up script changes DENO_DIR, which is undone here. */
export function userEnvironment(): Environment {
  const { PABLO_USER_DENO_DIR: usersDenoDir, ...env } = Deno.env.toObject();
  return usersDenoDir === undefined ? env : { ...env, DENO_DIR: usersDenoDir || undefined };
}
