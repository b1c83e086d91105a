import type { Config } from "../../config/config.ts";
import type { Host } from "../../platform/host.ts";
import type { Platform } from "../locations.ts";

export interface DoctorOptions {
  platform: Platform;
  /** Sends one request to the model provider, for a runtime that talks to one itself. */
  contactProvider?: boolean;
}

/** What each group of checks is given. */
export interface Examination extends DoctorOptions {
  host: Host;
  config: Config;
  /** Asked once; null when the runtime is not there, or does not say. */
  runtimeVersion: Promise<string | null>;
}
