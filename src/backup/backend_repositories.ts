import { BACKENDS } from "../backends/registry.ts";
import type { Config } from "../config/config.ts";
import { SECOND_MS } from "../platform/clock.ts";
import { summaryOf } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import { complaintOf, findProgram, runProgram } from "../platform/program.ts";

/** The backend's own list of repositories, as a file for the archive. Null if it keeps none, or does not answer. */
export async function backendRepositories(host: Host, config: Config): Promise<[string, string] | null> {
  const { repositories } = BACKENDS[config.setting("agent_backend")];
  const list = repositories && await ask(host, config, repositories.list).catch(() => null);
  return repositories && list ? [repositories.file, list] : null;
}

/** Makes a checkout known to a backend that needs that. A failure only warns: agents then run headless. */
export async function registerWithBackend(host: Host, config: Config, path: string): Promise<void> {
  const { label, repositories } = BACKENDS[config.setting("agent_backend")];
  if (!repositories) return;
  await ask(host, config, repositories.add(path))
    .catch((error) => host.warn(`Cannot register "${path}" with ${label}: ${summaryOf(error)}`));
}

/** Null when the backend is not installed. */
async function ask(host: Host, config: Config, args: readonly string[]): Promise<string | null> {
  const program = BACKENDS[config.setting("agent_backend")].program(host.env);
  if (!program || !findProgram(host, program)) return null;
  const result = await runProgram(host, [program, ...args], { timeoutMs: 30 * SECOND_MS });
  if (result.code !== 0) throw new Error(complaintOf(result));
  return result.stdout;
}
