import { RUNTIME_NAMES, RUNTIMES } from "../../runtimes/registry.ts";

export const OTHER_HARNESS_NAMES = ["gemini", "claude-desktop", "cursor", "vscode"] as const;

/** The runtimes that are programs of their own, in which users run their own agents too. */
export const RUNTIME_HARNESS_NAMES = RUNTIME_NAMES.filter((name) => RUNTIMES[name].loadInstallation);

export const HARNESS_NAMES: readonly string[] = [...RUNTIME_HARNESS_NAMES, ...OTHER_HARNESS_NAMES];
