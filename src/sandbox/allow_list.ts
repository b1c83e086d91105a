import { join } from "node:path";
import { isDirectory, listFolder, unlessAbsent } from "../platform/files.ts";
import type { Environment } from "../platform/paths.ts";

/** Below the home folder. Where a tool keeps its login beside these, as in `.cargo` or `.m2`, only subfolders are named. */
const TOOLCHAINS = [
  ...[".local/bin", ".local/lib", ".asdf", ".local/share/mise"],
  ...[".nvm", ".volta", ".local/share/fnm", ".local/share/pnpm", ".bun/bin", ".deno/bin"],
  ...[".cache/node/corepack", ".cache/deno"],
  ...[".pyenv", ".local/share/uv/python", ".local/share/uv/tools", ".local/share/pipx", ".cache/pypoetry/virtualenvs"],
  ...[".rustup", ".cargo/bin", ".cargo/registry", ".cargo/git", "go/bin", "go/pkg/mod"],
  ...[".rbenv", ".sdkman/candidates", ".m2/repository", ".gradle/caches", ".gradle/wrapper", ".nuget/packages"],
];

const PASSED_VARIABLES = /^(HOME|USER|LOGNAME|LANG|LC_[A-Z]+|TZ|JAVA_HOME|GOROOT|DOTNET_ROOT|RUSTUP_HOME)$/;

const OWN_VARIABLES = {
  TERM: "dumb",
  NO_COLOR: "1",
  GIT_EDITOR: "true",
  // The user's git settings stay outside, and stashing or committing needs a name.
  GIT_AUTHOR_NAME: "PABLO",
  GIT_AUTHOR_EMAIL: "pablo@localhost",
  GIT_COMMITTER_NAME: "PABLO",
  GIT_COMMITTER_EMAIL: "pablo@localhost",
};

export function toolchainsIn(home: string): string[] {
  return TOOLCHAINS.map((name) => join(home, name)).filter(isDirectory);
}

/** Each of `variables` is `NAME=value`, or a `NAME` that keeps the user's value. */
export function sandboxEnvironment(user: Environment, variables: readonly string[]): Record<string, string> {
  const entries = [
    ...Object.entries(user).filter(([name]) => PASSED_VARIABLES.test(name)),
    ...Object.entries(OWN_VARIABLES),
    ["PATH", [user.PATH, "/usr/local/bin:/usr/bin:/bin"].filter(Boolean).join(":")],
    ...variables.map((entry) => entry.includes("=") ? entry.split(/=(.*)/s, 2) : [entry, user[entry]]),
  ];
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** What others may not read below a folder. Root owns these, and so would read them even without its capabilities. */
export function closedToOthers(folder: string): string[] {
  return listFolder(folder).filter((entry) => !entry.isSymlink).flatMap(({ name, isDirectory }) => {
    const path = join(folder, name);
    const mode = unlessAbsent(() => Deno.lstatSync(path).mode) ?? 0o004;
    if ((mode & 0o004) === 0) return [path];
    return isDirectory ? closedToOthers(path) : [];
  });
}
