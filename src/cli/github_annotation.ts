import { isAbsolute, join, relative } from "node:path";
import type { SourceProblem } from "../compiler/repository/problem.ts";
import { isInside, realPath } from "../platform/files.ts";
import type { Environment } from "../platform/paths.ts";

/** The line that makes GitHub Actions show a problem beside its file. GitHub counts paths from its workspace. */
export function githubAnnotation(env: Environment, top: string, { file, line, message, hint }: SourceProblem): string {
  const workspace = env.GITHUB_WORKSPACE && isAbsolute(env.GITHUB_WORKSPACE) ? realPath(env.GITHUB_WORKSPACE) : top;
  const path = isInside(top, workspace) ? relative(workspace, join(top, file)) : file;
  const text = (hint ? `${message}\n${hint}` : message).replace(/[%\r\n]/g, encodeURIComponent);
  return `::error file=${path.replace(/[%\r\n:,]/g, encodeURIComponent)},line=${line}::${text}`;
}
