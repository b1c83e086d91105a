import assert from "node:assert/strict";
import { join } from "node:path";
import { scopeOf } from "../../src/git/scope_of.ts";
import { judge } from "../../src/policy/judge.ts";
import { Sandbox } from "../support/sandbox.ts";
import { ANALYSTS, assertAllowed, assertDenied, COMMIT, RESOLVER } from "./profiles.ts";

async function createTask(box) {
  const { path } = await box.createRepository("shop", { "README.md": "# Shop\n", "src/cart.ts": "cart\n" });
  const worktree = join(box.root, "it's here");
  await box.git(path, "worktree", "add", "-b", "shop-12", worktree);
  return { path, worktree };
}

Deno.test("scopeOf finds the worktree, its repository and its branch, also in the middle of a rebase", async () => {
  await using box = new Sandbox();
  const { path, worktree } = await createTask(box);
  await box.commit(path, { "README.md": "Theirs\n" });
  await box.commit(worktree, { "README.md": "Ours\n" });
  const push = { remote: "origin", branch: "shop-12" };
  const { files: _, ...scope } = scopeOf(box.host(), join(worktree, "src"));
  assert.deepEqual(scope, {
    cwd: join(worktree, "src"),
    worktree,
    gitFolder: await box.git(worktree, "rev-parse", "--absolute-git-dir"),
    readable: [join(path, ".git")],
    home: box.home,
    push,
  });
  assert.equal((await box.run(["git", "rebase", "main"], { cwd: worktree })).code, 1);
  assert.deepEqual(scopeOf(box.host(), worktree).push, push);
});

Deno.test("scopeOf offers no push on a primary branch, a detached HEAD or outside a repository", async () => {
  await using box = new Sandbox();
  const { path, worktree } = await createTask(box);
  assert.equal(scopeOf(box.host(), path).push, null);
  await box.git(path, "symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/shop-12");
  assert.equal(scopeOf(box.host(), worktree).push, null);
  await box.git(path, "switch", "--detach");
  assert.equal(scopeOf(box.host(), path).push, null);
  const outside = scopeOf(box.host(), box.home);
  assert.deepEqual([outside.worktree, outside.push], [box.home, null]);
});

Deno.test("reads stay inside the worktree, its repository and saved output, through links too", async () => {
  await using box = new Sandbox();
  const { path, worktree } = await createTask(box);
  const secret = box.write(join(box.home, "deep", "secret"), "hush\n");
  const saved = box.write(join(box.root, "saved", "output.txt"), "log\n");
  box.write(join(worktree, ".env"), "KEY=hush\n");
  const links = { out: secret, away: join(box.home, "deep"), settings: ".env", loop: "loop", near: "README.md" };
  for (const [name, target] of Object.entries(links)) Deno.symlinkSync(target, join(worktree, name));
  const scope = scopeOf(box.host(), worktree, { readable: [join(box.root, "saved")] });

  assertAllowed(ANALYSTS, ["cat near", `cat ${saved}`, `cat ${path}/.git/HEAD`, "cd src; cat ../README.md"], scope);
  assertDenied(ANALYSTS, [
    ...[
      "cat out",
      "cat o*",
      "cat */secret",
      "cat away/../deep/secret",
      "cat settings",
      "ls ..",
      "ls ~",
      "cd",
      "cd away",
    ],
    ...["cd missing; cat ../home/deep/secret", `git diff ${secret} README.md`, `git -C ${box.home} log`],
    ...[`grep -f${secret} README.md`, `git blame --contents ${secret} README.md`, `diff --from=${secret} README.md`],
    ...[`jq --rawfile a ${secret} -n '$a'`, `sed 'r ${secret}' README.md`, `awk '{ getline x < "${secret}" }'`],
  ], scope);
  for (const file of ["out", secret, "~/deep/secret", ".env", "loop"]) {
    assert.equal(judge(ANALYSTS, { action: "read", paths: ["README.md", file] }, scope).allowed, false, file);
  }
});

Deno.test("edits stay inside the worktree and out of git's files, even through a link to nothing", async () => {
  await using box = new Sandbox();
  const { path, worktree } = await createTask(box);
  Deno.symlinkSync(join(box.home, "new"), join(worktree, "dangling"));
  Deno.symlinkSync(".git", join(worktree, "inner"));
  const mayEdit = (file) => judge(RESOLVER, { action: "edit", paths: [file] }, scopeOf(box.host(), worktree)).allowed;
  const inside = ["src/cart.ts", "new/folder/file.ts", join(worktree, ".gitignore")];
  const outside = ["dangling", "dangling/file", "inner", ".git", ".GIT", "../file", join(path, ".git/hooks/pre-push")];
  assert.deepEqual([...inside, ...outside].filter(mayEdit), inside);
});

Deno.test("git does not run in a folder that a branch has laid out as a repository", async () => {
  await using box = new Sandbox();
  const { worktree } = await createTask(box);
  await box.git(worktree, "init", "--bare", "vendor");
  assertDenied(ANALYSTS, ["git -C vendor log", "cd vendor/refs && git status"], scopeOf(box.host(), worktree));
});

Deno.test("a session that roams can ship a task's worktree from outside it", async () => {
  await using box = new Sandbox();
  const { path, worktree } = await createTask(box);
  const push = "push --force-with-lease --force-if-includes -u origin";
  const commands = [`git -C "${worktree}" ${push} shop-12`, `cd "${worktree}" && git add -A && git ${push} HEAD`];
  const roaming = scopeOf(box.host(), path, { roams: true });
  assertAllowed(COMMIT, commands, roaming);
  assertDenied(COMMIT, [`git ${push} main`, `git -C "${worktree}" ${push} main`, `git -C ${box.home} status`], roaming);
  assertDenied(COMMIT, commands, scopeOf(box.host(), path));
});
