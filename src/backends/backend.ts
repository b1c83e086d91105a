import type { ToolProbe } from "../domain/tool_probe.ts";
import type { Environment } from "../platform/paths.ts";
import type { RuntimeName } from "../runtimes/registry.ts";

/** What is known of a backend without loading its code. Each folder's `about.ts` holds one, and stays light. */
export interface BackendInfo {
  label: string;
  /** Its command; null when it needs none. */
  program(env: Environment): string | null;
  probe(env: Environment): ToolProbe | null;
  /** The variables that choose its command, which services must see too. */
  variables: readonly string[];
  /** For a backend that keeps a list of repositories: its name in a backup, and the arguments that read and add to it. */
  repositories?: { file: string; list: readonly string[]; add(path: string): readonly string[] };
  /** Whether it can host that runtime. */
  runs(runtime: RuntimeName): boolean;
}
