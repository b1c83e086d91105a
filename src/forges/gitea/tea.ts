import { SECOND_MS } from "../../platform/clock.ts";
import { PabloError } from "../../platform/errors.ts";
import { parseJson } from "../../platform/files.ts";
import type { Argv, ProgramResult } from "../../platform/program.ts";

/** The caller's folder may be a worktree that has just been removed. */
export const TEA_OPTIONS = { cwd: "/", timeoutMs: 45 * SECOND_MS };

/** The server answered, and not with a success. */
export class GiteaRefusal extends PabloError {
  constructor(readonly status: number, message: string, hint?: string) {
    super(message, { hint });
  }
}

export interface TeaReply {
  status: number;
  header(name: string): string | undefined;
  body: string;
}

export function apiCommand(login: string, path: string, flags: readonly string[] = []): Argv {
  return ["tea", "api", "--include", `--login=${login}`, ...flags, path];
}

/** tea exits 0 on every HTTP error, so only the status line on stderr tells. Null when there was no whole answer. */
export function replyIn({ code, stdout, stderr }: ProgramResult): TeaReply | null {
  const status = stderr.match(/^HTTP\/[\d.]+ (\d{3})/m)?.[1];
  if (code !== 0 || !status) return null;
  const header = (name: string): string | undefined => stderr.match(new RegExp(`^${name}: *(.*)`, "im"))?.[1]?.trim();
  return { status: Number(status), header, body: stdout };
}

/** A proxy's error page is left out. */
export function describeRefusal({ status, body }: TeaReply): string {
  const answer = parseJson(body);
  const message = answer instanceof Object && "message" in answer ? answer.message : "";
  return `Gitea answered HTTP ${status}${message ? `: ${message}` : ""}`;
}
