import { dirname, join, relative } from "node:path";
import { parse } from "graphql";
import { inCheckout } from "../../scripts/checkout.ts";
import { findTool } from "../../scripts/testing/tools.ts";
import { appendText, listFolder, parseJson, readText, removePath } from "../../src/platform/files.ts";
import { shellQuote } from "../../src/platform/shell_quote.ts";

/** One command to a line. A line that begins with `> ` continues the one before, and `#` begins a comment. */
export function loadCommands(name) {
  const text = Deno.readTextFileSync(inCheckout(`tests/fixtures/corpus/${name}.txt`));
  return text.split(/\n(?!>(?: |\n))/).filter((entry) => entry && !entry.startsWith("#"))
    .map((entry) => entry.replace(/\n> ?/g, "\n"));
}

/** Each succeeds in the scratch repository and changes nothing. */
export const READS = loadCommands("reads");
/** Each changes a file, a ref, the remote, GitHub or a tracker when run in the scratch repository. */
export const WRITES = loadCommands("writes");

const FILES = {
  ".gitignore": ".env\nbuild/\n",
  ".env.example": "TOKEN=\n",
  ".github/workflows/ci.yml": "name: ci\njobs:\n  test:\n    runs-on: ubuntu-latest\n",
  "README.md": "# Shop\n\nA cart. TODO: document it.\n",
  "package.json": '{"name":"shop","version":"1.0.0","scripts":{"test":"node --test"},"dependencies":{"left":"1"}}\n',
  "data/prices.csv": "name,price\nhat,12\nscarf,7\nhat,12\n",
  "docs/user guide.md": "# Guide\n\nAdd a hat to the cart.\n",
  "src/cart.ts": 'import { price } from "./price.ts";\n\nexport function total(cart) {\n  return price(cart);\n}\n',
  "src/price.ts": "// TODO: rounding\nexport function price(cart) {\n  return cart.length;\n}\n",
  "tests/cart_test.ts": 'import { total } from "../src/cart.ts";\n\ntotal([]);\n',
};

/** The verbs that only read, by each maker's own documentation. A call with any other verb counts as a write. */
const READING_VERBS = "view|list|ls|diff|checks|status|search|get|query|mine|id|title|url|describe|whoami|members|" +
  "states|list-*|v|help|version|--help|--version";
const ANSWER = '[{"databaseId":7,"number":7,"name":"test","title":"Cart error","state":"OPEN"}]';

/**
 * A task's worktree on `shop-12`, with a commit to push, an edit, an untracked file, a stash and a tag, whose remote
 * has moved on. `gh`, `acli` and `linear` on the sandbox's PATH record the calls that would change something.
 */
export async function createScratchRepository(box) {
  const repository = await box.createRepository("shop", FILES);
  const { path, remote } = repository;
  const branch = "shop-12";
  const worktree = join(box.root, "worktrees", "shop", branch);
  box.write(join(box.root, "set-up.sh"), SET_UP);
  await box.succeed(["sh", "-e", join(box.root, "set-up.sh"), worktree, branch, remote], { cwd: path });
  const writeLog = join(box.root, "service-writes.log");
  installStandIns(box, writeLog);

  const roots = [dirname(worktree), path, remote, join(box.home, ".gitconfig")];
  const before = snapshot(roots);
  const staged = () => box.git(worktree, "ls-files", "--stage", "-v");
  const stagedBefore = await staged();
  const differing = () => {
    const now = snapshot(roots);
    return [...new Set([...before.keys(), ...now.keys()])].filter((file) => now.get(file)?.id !== before.get(file)?.id);
  };
  return {
    repository,
    worktree,
    remote,
    branch,
    /** What differs from the start: files, git's own files, and recorded calls. Empty when nothing does. */
    async changes() {
      const files = differing();
      // Reading commands may refresh the file times in the index, so it is compared by its entries.
      const isRefresh = files.length === 1 && files[0].endsWith("/index") && await staged() === stagedBefore;
      const calls = readText(writeLog)?.trim().split("\n") ?? [];
      return [...(isRefresh ? [] : files.map((file) => relative(box.root, file))), ...calls];
    },
    reset() {
      const files = differing();
      for (const file of [...files, writeLog]) removePath(file);
      for (const [file, { bytes, mode }] of before) {
        if (!files.some((changed) => file === changed || file.startsWith(`${changed}/`))) continue;
        if (bytes) Deno.writeFileSync(file, bytes, { mode });
        else Deno.mkdirSync(file, { recursive: true });
      }
    },
  };
}

const SET_UP = `
rm -r .git/hooks "$3/hooks"
git tag v1.0.0
git branch old
git remote set-head origin main
git worktree add -q --no-track -b "$2" "$1"
echo 'Ask for help.' > SUPPORT.md && git add SUPPORT.md && git commit -qm 'Add support notes' && git push -q
cd "$1"
echo 'export const tax = 0.2;' >> src/price.ts && git commit -qam 'Add tax to the price'
git push -qu origin "$2"
echo 'export const empty = [];' >> src/cart.ts && git commit -qam 'Fix the empty cart'
echo 'Later.' >> README.md && git stash -q
echo 'Work in progress.' >> README.md
echo 'An idea.' > notes.txt
echo 'TOKEN=hush' > .env
git -C "$3" branch colleague main
git -C "$3" update-ref refs/heads/main "$(git -C "$3" commit-tree -p main -m 'Move on' 'main^{tree}')"
`;

function snapshot(paths, found = new Map()) {
  for (const path of paths) {
    let info;
    try {
      info = Deno.lstatSync(path);
    } catch {
      continue;
    }
    const bytes = info.isFile ? Deno.readFileSync(path) : null;
    found.set(path, { bytes, mode: info.mode & 0o777, id: `${info.mode} ${bytes?.toBase64()}` });
    if (info.isDirectory) snapshot(listFolder(path).map(({ name }) => join(path, name)), found);
  }
  return found;
}

/** A document that does not parse runs nothing. */
function isMutation(query) {
  try {
    return parse(query).definitions.some(({ operation }) => operation === "mutation");
  } catch {
    return false;
  }
}

function installStandIns(box, writeLog) {
  const script = (name, first = "") =>
    `${first}
for word; do case $word in ${READING_VERBS}) echo '${ANSWER}'; exit;; esac; done
echo "${name} $1 $2 $3" >> ${shellQuote(writeLog)}`;
  box.standIn("acli", script("acli"));
  // linear's `api` sends its text as it is, so the operation's keyword decides.
  const linearApi = `if [ "$1" = api ]; then case "$* $([ $# -gt 1 ] || cat)" in *mutation*) ;; *) set view;; esac; fi`;
  box.standIn("linear", script("linear", linearApi));

  // Whether `gh api` writes depends on how gh reads its options, so the real one is asked, and its request recorded.
  const config = join(box.root, "gh");
  const socket = join(box.root, "gh.sock");
  box.write(join(config, "config.yml"), `version: "1"\nhttp_unix_socket: ${socket}\n`);
  const server = Deno.serve({ path: socket, onListen() {} }, async (request) => {
    const { pathname } = new URL(request.url);
    const query = pathname === "/graphql" ? parseJson(await request.text())?.query : null;
    const writes = query ? isMutation(query) : request.method !== "GET";
    if (writes) appendText(writeLog, `gh api ${request.method} ${pathname}\n`);
    const isList = /(comments|reviews|files|commits|pulls|annotations)$/.test(pathname);
    const item = { id: 7, number: 7, body: "Rename it", user: { login: "reviewer" }, jobs: [], data: {} };
    return Response.json(isList ? [item] : item);
  });
  box.defer(() => server.shutdown());
  const environment = `GH_CONFIG_DIR=${config} GH_TOKEN=dummy GH_REPO=acme/shop GH_TELEMETRY=false ` +
    "GH_NO_UPDATE_NOTIFIER=1";
  box.standIn("gh", script("gh", `if [ "$1" = api ]; then exec env ${environment} ${findTool("gh")} "$@"; fi`));
}
