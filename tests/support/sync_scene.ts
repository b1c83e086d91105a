import assert from "node:assert/strict";
import { join } from "node:path";
import { loadConfig } from "../../src/config/load_config.ts";
import { syncProject } from "../../src/sync/sync_project.ts";
import { projectContext } from "../../src/tasks/project_context.ts";
import { newTask } from "../../src/tasks/task_codec.ts";
import { readTask, saveTask } from "../../src/tasks/task_store.ts";
import { Sandbox } from "./sandbox.ts";

/** What the scripts below may call. `save FILE [TEXT]` commits a file; `publish` pushes the current branch. */
const PRELUDE = `set -e
git() { /usr/bin/env PATH="\${PATH#*:}" git "$@"; }
save() { mkdir -p "$(dirname "$1")"; echo "\${2:-$1}" >"$1"; git add -f "$1"; git commit -qm "Save $1"; }
publish() { git push -q origin HEAD; }
`;

const fresh = (options) => `cd ..; rm -rf code; git clone -q --template= ${options} "file://$PWD/remote.git"`;

/** Scripts that turn the checkout, once it is pushed, into each kind of clone that people keep. */
export const CLONES = {
  plain: "",
  narrow: `${fresh("--single-branch")} code; cd code`,
  shallow: `${fresh("--depth 1")} code; cd code`,
  bare: `${fresh("--bare")} .bare; git -C .bare worktree add -q ../code main; cd code`,
  // As gh leaves it. The task's branch goes to remote.git, and the primary branch lives in upstream.git.
  fork:
    `git clone -q --template= --bare . ../upstream.git; git remote add -f -t main upstream "$PWD/../upstream.git" >&2
    git -C ../clone remote add upstream "$PWD/../upstream.git"`,
  lfs: `git lfs install >&2; git lfs track 'line*.txt' >&2; git add .gitattributes; git commit -qm "Use LFS"
    git remote set-url origin "file://$PWD/../remote.git"; git push -q; git -C ../clone remote set-url origin "$(git remote get-url origin)"`,
};

/**
 * Project `shop` with one task on branch `work`, and a collaborator's clone. Scripts run in `sh`, with the real git even
 * when the test has put a wrapper on PATH. `gh` fails and no supervisor starts, until the test says otherwise.
 */
export async function openScene({ project = {}, pushed = true, main = "", clone: kind = "plain" } = {}) {
  const box = new Sandbox();
  const [path, remote, clone, worktree] = ["code", "remote.git", "clone", "work"].map((name) => join(box.root, name));
  const sh = (cwd) => (script) => box.succeed(["sh", "-c", PRELUDE + script], { cwd });
  const base = await sh(box.root)(`
    git init -q --template= --bare -b main remote.git; git init -q --template= -b main code; cd code
    git config gc.auto 0; git config maintenance.auto false; git remote add origin "${remote}"
    printf '.env\\n*.local\\n' >.gitignore; git add .gitignore; save shared.txt
    ${main}
    git push -qu origin main; git clone -q --template= "${remote}" ../clone
    ${CLONES[kind]}
    git rev-parse HEAD
    git worktree add -q --no-track -b work ../work; cd ../work; save mine.txt; ${pushed ? "publish" : ""}`);
  box.standIn("gh", "echo 'gh is out of reach' >&2; exit 1");
  box.env.PABLO_SHIM = box.standIn("no-supervisor", "");
  box.writeConfig({ agent_backend: "headless" });
  const primaryRemote = kind === "fork" ? "upstream" : "origin";
  const repo = { path, primary_branch: "main", ...(kind === "fork" && { primary_remote: primaryRemote }) };
  box.writeProject({ name: "shop", path }, { repo, ...project });
  const remoteOf = (branch) => branch === "work" ? "origin" : primaryRemote;

  const scene = {
    box,
    checkout: { name: "shop", path, remote },
    worktree,
    primaryRemote,
    inWorktree: sh(worktree),
    inCheckout: sh(path),
    inRemote: sh(remote),
    /** As a collaborator, on the branch as the remote has it. The result is pushed. */
    onRemote: (branch, script) => sh(clone)(onRemoteScript(branch, script, remoteOf(branch))),
    addTask: (fields) => saveTask(box.host(), newTask({ project: "shop", ...fields }, new Date())),
    task: (branch = "work") => readTask(box.host(), { project: "shop", branch }),
    amendTask: (fields, branch = "work") => saveTask(box.host(), { ...scene.task(branch), ...fields }),
    async context(overrides = {}) {
      const host = box.host(overrides);
      const config = await loadConfig(host);
      return projectContext(host, config, config.project("shop"));
    },
    /** Syncs in this process, and returns the branch's report, whose action must be the expected one. */
    async sync(expected, { mode = "apply", branch = "work", host = {} } = {}) {
      const { reports } = await syncProject(await scene.context(host), mode);
      const report = reports.find((candidate) => candidate.branch === branch);
      if (expected) assert.equal(report.action, expected, `${report.action}: ${report.detail}`);
      return report;
    },
    tip: (ref = "work") => sh(path)(`git rev-parse ${ref}`),
    remoteTip: (ref = "work") =>
      sh(remoteOf(ref) === "origin" ? remote : join(box.root, "upstream.git"))(`git rev-parse ${ref}`),
    /** The subjects of the commits that the branch adds, oldest first. */
    subjects: async (range = "origin/main..work") =>
      (await sh(path)(`git log --reverse --format=%s ${range}`)).split("\n"),
    trashRefs: async () =>
      (await sh(path)("git for-each-ref --format='%(refname)' refs/pablo/trash")).split("\n").filter(Boolean),
    hook: (name, script) => box.write(join(path, ".git/hooks", name), `#!/bin/sh\n${PRELUDE}${script}\n`, 0o755),
    /** For a hook: what `onRemote` runs. */
    asCollaborator: (branch, script) =>
      `(unset $(env | grep -o '^GIT_[DWIRP][A-Z_]*'); cd "${clone}"; ${onRemoteScript(branch, script)})`,
    [Symbol.asyncDispose]: () => box[Symbol.asyncDispose](),
  };
  scene.addTask({ branch: "work", worktree_path: worktree, base_branch: "main", base_sha: base });
  return scene;
}

function onRemoteScript(branch, script, remote = "origin") {
  return `git fetch -q ${remote}; git checkout -q -B ${branch} ${remote}/${branch}; ${script}; git push -qf ${remote} HEAD`;
}

/** A script that commits a file which packs small, and is too large for {@link limitFileSize}. */
export function saveLarge(file, text = 1) {
  return `yes ${text} | head -c 300000 >${file}; git add ${file}; git commit -qm "Enlarge ${file} ${text}"`;
}

/** As on a full disk, PABLO's git cannot write a large file to its end. Returns what lifts the limit. */
export function limitFileSize({ box }) {
  const wrapper = box.standIn("git", `trap "" XFSZ; ulimit -f 128; PATH="\${PATH#*:}" exec git "$@"`);
  return () => Deno.removeSync(wrapper);
}

/** For `openScene({ main })`: a submodule at `lib`. */
export const WITH_SUBMODULE = `git config --global protocol.file.allow always
  git init -q --template= -b main ../lib; (cd ../lib; save lib.txt one)
  git submodule -q add "$PWD/../lib" lib; git commit -qm "Add lib"`;

/** A scene whose branch is stacked on the pushed branch `parent`, which changes one file in two commits. */
export async function openStack() {
  const scene = await openScene();
  await scene.inWorktree(`git switch -qc parent main; save parent.txt first; save parent.txt second; publish
    git switch -q work; git rebase -q parent; git push -qf origin work`);
  scene.amendTask({ base_branch: "parent", base_sha: await scene.tip("parent") });
  return scene;
}
