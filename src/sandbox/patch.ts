// Git reads the view only from inside a sandbox, with a git folder of its own that no agent's command has seen. So no
// hook, setting or filter of theirs takes part, and all that comes out is text.
import { isAbsolute, join } from "node:path";
import { tryGit } from "../git/git.ts";
import { writeFileAtomically } from "../platform/atomic_file.ts";
import { messageOf, PabloError, summaryOf } from "../platform/errors.ts";
import { isInside, pathExists, readText } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { removeTree } from "../platform/remove_tree.ts";
import { shellQuote } from "../platform/shell_quote.ts";
import { confine } from "./confine.ts";
import { type Mount, readOnly, throwAwayView } from "./mounts.ts";
import type { SandboxSpec } from "./spec.ts";

const PATCH_MEGABYTES = 2;
const PATCH_BYTES = PATCH_MEGABYTES * 1e6;
const TIMEOUT_SECONDS = 600;

/** Holds why the start could not be noted; empty if it was. */
const startFile = ({ folder }: SandboxSpec): string => join(folder, "started");

const PRELUDE = `set -eo pipefail
export GIT_DIR="$HOME" GIT_WORK_TREE="$PWD"
snapshot() {
  cp -p "$GIT_DIR/start.index" "$GIT_DIR/index" 2>/dev/null || rm -f "$GIT_DIR/index"
  git add --all 2>"$GIT_DIR/said" || { cat "$GIT_DIR/said"; exit 1; }
  git write-tree >"$GIT_DIR/$1.tree"
}`;

/** Notes the files as they are before the first command, the user's uncommitted work included. */
export async function noteStart(host: Host, spec: SandboxSpec): Promise<void> {
  if (pathExists(startFile(spec))) return;
  const setting = async (...args: string[]): Promise<string> =>
    await tryGit(host, spec.worktree, ["config", "--get", ...args]) ?? "";
  const { common, own } = spec.git;
  const inRepository = (path: string): string => `"$REPOSITORY"${shellQuote(path.slice(common.length) || "/")}`;
  // Without a start there is no patch, but the agent's commands can still run.
  const problem = await Promise.try(async () => {
    const [lineEnds, fileMode, excludesFile] = await Promise.all([
      setting("core.autocrlf"),
      setting("core.fileMode"),
      setting("--path", "core.excludesFile"),
    ]);
    const usual = join(host.env.XDG_CONFIG_HOME || join(spec.home, ".config"), "git/ignore");
    const ignored = [readText(excludesFile || usual), readText(join(common, "info/exclude")), "__pycache__/"];
    removeTree(recordFolder(spec));
    writeFileAtomically(join(recordFolder(spec), "info/exclude"), ignored.join("\n"));
    await withOwnGit(
      host,
      spec,
      throwAwayView(spec, spec.worktree),
      `format=$(git config --file "$REPOSITORY/config" extensions.objectFormat || echo sha1)
env -u GIT_WORK_TREE git init --quiet --bare --template= --object-format="$format"
echo "$REPOSITORY/objects" >"$GIT_DIR/objects/info/alternates"
git config core.autocrlf ${shellQuote(lineEnds || "false")}
git config core.fileMode ${shellQuote(fileMode || "true")}
git config core.checkStat minimal
git config core.trustctime false
cp -p ${inRepository(own)}/sharedindex.* "$GIT_DIR" 2>/dev/null || true
cp -p ${inRepository(own)}/index "$GIT_DIR/start.index" 2>/dev/null || true
snapshot start
cp -p "$GIT_DIR/index" "$GIT_DIR/start.index"
cp "$GIT_DIR/start.tree" "$GIT_DIR/outside.tree"`,
    );
  }).then(() => "", messageOf);
  writeFileAtomically(startFile(spec), problem);
}

/** What the commands changed in the worktree, whether they committed it or not. Null if nothing. */
export async function takePatch(host: Host, spec: SandboxSpec): Promise<Uint8Array | null> {
  const problem = readText(startFile(spec));
  if (problem === null) return null;
  if (problem) throw new PabloError(problem);
  // An overlay also shows what the user has changed meanwhile. A fresh one shows only that, and so tells the two apart.
  if (spec.kind === "overlay") {
    await withOwnGit(host, spec, throwAwayView(spec, spec.worktree, join(spec.folder, "fresh")), "snapshot outside");
  }
  const encoded = await withOwnGit(
    host,
    spec,
    throwAwayView(spec, spec.worktree),
    `snapshot inside
tree() { cat "$GIT_DIR/$1.tree"; }
git read-tree "$(tree start)"
git diff-tree -r --ignore-submodules=all "$(tree outside)" "$(tree inside)" |
  sed -E 's/^:[0-7]+ ([0-7]+) [0-9a-f]+ ([0-9a-f]+) [A-Z]/\\1 \\2/' | git update-index --index-info
git diff-index --cached --patch --binary "$(tree start)" >"$GIT_DIR/patch"
head -c ${PATCH_BYTES + 1} "$GIT_DIR/patch" | base64`,
  );
  const patch = Uint8Array.fromBase64(encoded);
  if (patch.length > PATCH_BYTES) throw new PabloError(`it is over ${PATCH_MEGABYTES} MB`);
  return patch.length > 0 ? patch : null;
}

function recordFolder({ folder }: SandboxSpec): string {
  return join(folder, "record");
}

async function withOwnGit(host: Host, spec: SandboxSpec, view: Mount, script: string): Promise<string> {
  const record = recordFolder(spec);
  // The real git folder, since the agent may have pruned or broken the one in its view.
  const repository = spec.kind === "seatbelt" ? spec.git.common : join(spec.folder, "repository");
  const folders = (spec.env.PATH ?? "").split(":").filter((path) => isAbsolute(path) && !isInside(path, spec.worktree));
  const { code, output, cutShort } = await confine(host, spec, {
    script: `${PRELUDE}\n${script}`,
    mounts: [
      { access: "empty", path: "/tmp" },
      ...[...spec.toolchains, ...spec.readOnly].map(readOnly),
      { access: "read", path: repository, source: spec.git.common },
      { access: "write", path: record, source: record },
      view,
    ],
    env: {
      PATH: folders.join(":"),
      HOME: record,
      REPOSITORY: repository,
      GIT_CONFIG_NOSYSTEM: "1",
    },
    timeoutSeconds: TIMEOUT_SECONDS,
    characters: 2 * PATCH_BYTES,
  });
  if (code !== 0) throw new PabloError(`git could not read the sandbox's files: ${cutShort ?? summaryOf(output)}`);
  return output;
}
