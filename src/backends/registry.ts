import { RUNTIME_NAMES, type RuntimeName, RUNTIMES } from "../runtimes/registry.ts";
import type { BackendInfo } from "./backend.ts";
import { HEADLESS } from "./headless/about.ts";
import { OPENCHAMBER } from "./openchamber/about.ts";
import { ORCA } from "./orca/about.ts";

/** In order of preference; the first is the default. */
export const BACKENDS = {
  orca: ORCA,
  openchamber: OPENCHAMBER,
  headless: HEADLESS,
} as const satisfies Record<string, BackendInfo>;

export type BackendName = keyof typeof BACKENDS;

export const BACKEND_NAMES = Object.keys(BACKENDS) as [BackendName, ...BackendName[]];

/** The backend that needs no program and hosts every runtime. */
export const FALLBACK_BACKEND: BackendName = "headless";

/** For a name from a stored record. An unknown name counts as headless. */
export function backendNamed(name: string | undefined): BackendInfo {
  return BACKENDS[BACKEND_NAMES.find((known) => known === name) ?? FALLBACK_BACKEND];
}

/** Why the pair cannot work; null when it can. */
export function backendProblem(backend: BackendName, runtime: RuntimeName): string | null {
  const { label, runs } = BACKENDS[backend];
  if (runs(runtime)) return null;
  const possible = RUNTIME_NAMES.filter(runs).map((name) => RUNTIMES[name].label).join(" or ");
  return `${label} cannot run ${RUNTIMES[runtime].label} agents: it works only with ${possible}`;
}
