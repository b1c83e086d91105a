import type { Config } from "../config/config.ts";
import type { Platform } from "../install/locations.ts";
import type { Host } from "../platform/host.ts";
import type { ProviderCheck } from "../runtimes/runtime.ts";

export interface DoctorOptions {
  platform: Platform;
  /** Checks this model provider too, whichever runtime is configured. */
  provider?: ProviderCheck;
}

/** What each group of checks is given. */
export interface Examination extends DoctorOptions {
  host: Host;
  config: Config;
  /** Asked once; null when the runtime is not there, or does not say. */
  runtimeVersion: Promise<string | null>;
}
