import { join } from "node:path";
import { stringify } from "yaml";
import { git } from "../git/git.ts";
import { writeFileAtomically } from "../platform/atomic_file.ts";
import { MINUTE_MS } from "../platform/clock.ts";
import { createHost, type Host } from "../platform/host.ts";
import { acquireLock } from "../platform/lock.ts";
import type { Environment } from "../platform/paths.ts";
import { findProgram, resolveStart } from "../platform/program.ts";
import { callbackExecutable } from "../platform/self.ts";
import { shellQuote } from "../platform/shell_quote.ts";
import { listRuns, runFile } from "../runs/run_store.ts";
import { FILES_AT_START, REPOSITORY } from "./story.ts";

/** A home folder of the demo's own, with one project in it. */
export interface Stage {
  /** Nothing of the user's is in its environment: no configuration, no key and no `gh`. */
  host: Host;
  home: string;
  pablo: string;
  checkout: string;
  remote: string;
  pullRequestFile: string;
}

export async function buildStage(user: Host, home: string, extraEnv: Environment): Promise<Stage> {
  const bin = join(home, "bin");
  const identity = { NAME: "author", EMAIL: "author@example.com" };
  const env = {
    ...ownCodeLocation(user.env),
    ...extraEnv,
    HOME: home,
    PABLO_HOME: join(home, ".pablo"),
    // The only folder on PATH, so that the real gh cannot be found.
    PATH: bin,
    GIT_CONFIG_NOSYSTEM: "1",
    ...Object.fromEntries(
      Object.entries(identity).flatMap((
        [key, value],
      ) => [[`GIT_AUTHOR_${key}`, value], [`GIT_COMMITTER_${key}`, value]]),
    ),
  };
  const host = createHost({ env, cwd: home, warn: user.warn, signal: user.signal });
  const stage = {
    host,
    home,
    pablo: callbackExecutable(host),
    checkout: join(home, "shop"),
    remote: join(home, "origin.git"),
    pullRequestFile: join(home, "pull_request.json"),
  };
  const program = (name: string, line: string): void =>
    writeFileAtomically(join(bin, name), `#!/bin/sh\n${line} "$@"\n`, { mode: 0o755 });
  // Git may be a wrapper that needs the user's PATH.
  program("git", `PATH=${shellQuote(user.env.PATH ?? "")} exec ${shellQuote(resolveStart(user, ["git"], {}).path)}`);
  program("gh", `exec ${shellQuote(stage.pablo, "internal:demo-gh", "--", stage.pullRequestFile)}`);
  for (const name of ["bash", "bwrap"]) {
    const path = findProgram(user, name);
    if (path) Deno.symlinkSync(path, join(bin, name));
  }
  await createProject(stage);
  return stage;
}

export async function commitFiles(
  host: Host,
  folder: string,
  files: Record<string, string>,
  message: string,
): Promise<void> {
  for (const [name, content] of Object.entries(files)) writeFileAtomically(join(folder, name), content);
  await git(host, folder, ["add", "--all"]);
  await git(host, folder, ["commit", "--message", message]);
}

/** A supervisor lives on for a moment after its run has ended, to report it under the task's lock. */
export async function untilSupervisorsExit(host: Host): Promise<void> {
  for (const run of listRuns(host)) {
    using _free = await acquireLock(host, runFile(host, run.run_id, "lock"), MINUTE_MS);
  }
}

/** With another HOME, PABLO would unpack itself again, or from source fetch its dependencies again. */
function ownCodeLocation({ HOME, XDG_CACHE_HOME, DENO_DIR, PABLO_PORTABLE_PATH }: Environment): Environment {
  const macCache = Deno.build.os === "darwin" && !XDG_CACHE_HOME && HOME
    ? join(HOME, "Library/Caches/deno")
    : undefined;
  return {
    PABLO_PORTABLE_PATH,
    XDG_CACHE_HOME: XDG_CACHE_HOME || (HOME && join(HOME, ".cache")),
    DENO_DIR: DENO_DIR || macCache,
    DENO_NO_UPDATE_CHECK: "1",
  };
}

async function createProject({ host, home, checkout, remote }: Stage): Promise<void> {
  await git(host, home, ["init", "--bare", "--initial-branch=main", remote]);
  await git(host, home, ["init", "--initial-branch=main", checkout]);
  await commitFiles(host, checkout, FILES_AT_START, "Print prices");
  await git(host, checkout, ["remote", "add", "origin", remote]);
  await git(host, checkout, ["push", "origin", "main"]);
  const settings = { agent_runtime: "builtin", agent_backend: "headless", default_model: "scripted" };
  const project = {
    name: "shop",
    type: "personal",
    repo: { path: checkout, primary_branch: "main" },
    issue_tracker: { provider: "github", project_key: "SHOP", repo: REPOSITORY },
    testing: { enabled: false },
    ci: { grace_seconds: 0 },
  };
  writeFileAtomically(host.paths.config, stringify(settings));
  writeFileAtomically(join(host.paths.projects, "shop.yaml"), stringify(project));
}
