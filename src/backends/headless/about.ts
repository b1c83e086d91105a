import type { BackendInfo } from "../backend.ts";

export const HEADLESS: BackendInfo = {
  label: "Headless",
  program: () => null,
  probe: () => null,
  variables: [],
  runs: () => true,
};
