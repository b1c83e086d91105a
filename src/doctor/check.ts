export interface DoctorCheck {
  group: string;
  name: string;
  status: "ok" | "warn" | "fail";
  message: string;
  /** How to mend it. Every warning and failure has one. */
  hint: string | null;
}

export type Diagnosis = Omit<DoctorCheck, "group">;

export const REINSTALL = "Run: pablo system:install";
export const MOVE_AND_REINSTALL = "Move that away, then run: pablo system:install";
export const MEND_AND_RECHECK = "Mend that, then run: pablo doctor";

export function ok(name: string, message: string): Diagnosis {
  return { name, status: "ok", message, hint: null };
}

export function warn(name: string, message: string, hint: string): Diagnosis {
  return { name, status: "warn", message, hint };
}

export function fail(name: string, message: string, hint: string): Diagnosis {
  return { name, status: "fail", message, hint };
}

export function hasFailed(checks: readonly Diagnosis[]): boolean {
  return checks.some(({ status }) => status === "fail");
}
