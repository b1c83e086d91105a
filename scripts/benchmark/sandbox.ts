import { join } from "node:path";
import { git } from "../../src/git/git.ts";
import { createHost } from "../../src/platform/host.ts";
import { openSandbox } from "../../src/sandbox/open_sandbox.ts";
import { layersFolder, saveSpec } from "../../src/sandbox/spec.ts";
import { say } from "../checkout.ts";
import type { Comparison } from "./comparisons.ts";

export const SANDBOX_WORK = "One command in the sandbox, 40,000 files";

const FOLDERS = 400;
const FILES_EACH = 100;

/** An analyst's command on a linked worktree of committed files, after the run's first, which also notes the files. */
export async function sandboxComparison(executable: string, scratch: string): Promise<Comparison> {
  const home = join(scratch, "sandbox-home");
  const [checkout, worktree, runDir] = [join(home, "checkout"), join(home, "worktree"), join(home, "run")];
  const env = { HOME: home, PATH: "/usr/local/bin:/usr/bin:/bin", PABLO_RUN_DIR: runDir };
  const host = createHost({ env, cwd: scratch, warn: say });
  const commit = [
    "-c",
    "user.name=author",
    "-c",
    "user.email=author@example.com",
    "commit",
    "--allow-empty",
    "-qm",
    "Add",
  ];
  await git(host, scratch, ["init", checkout]);
  await git(host, checkout, commit);
  await git(host, checkout, ["worktree", "add", worktree]);
  for (let folder = 0; folder < FOLDERS; folder++) {
    Deno.mkdirSync(join(worktree, `${folder}`));
    for (let file = 0; file < FILES_EACH; file++) {
      Deno.writeTextFileSync(join(worktree, `${folder}/${file}`), `${file}\n`);
    }
  }
  await git(host, worktree, ["add", "--all"]);
  await git(host, worktree, commit);
  const settings = { choice: "auto", paths: [], variables: [], timeout_seconds: 600 } as const;
  const spec = await openSandbox(host, settings, { mode: "analyst", worktree, folder: layersFolder(runDir) });
  if ("why" in spec) throw new Error(`Cannot measure the sandbox: ${spec.why}`);
  saveSpec(runDir, spec);
  const script = "cat 399/99";
  return {
    work: SANDBOX_WORK,
    workload: { commands: [[executable, "sandbox"]], env, cwd: worktree, stdin: script, expects: /^99\n$/ },
    against: "bare",
    baseline: { commands: [["bash", "-c", script]], env, cwd: worktree, expects: /^99\n$/ },
    atMost: null,
    limitMs: 150,
  };
}
