import assert from "node:assert/strict";
import { join } from "node:path";
import { pathExists } from "../../src/platform/files.ts";
import { startLocalGitHub } from "../support/local_github.ts";
import { needsRuntime, REAL_RUNTIMES, useRuntime } from "../support/real_runtimes.ts";
import { Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";
import { driverFor, promptTask } from "./analyst_run.ts";

async function runResolver(box, run) {
  const { driver, host, request } = await driverFor(box, {
    ...run,
    agent: "rebase-conflict-resolver",
    run_id: "0123456789abcdef",
  });
  return await driver.run(host, request, { signal: new AbortController().signal, onHandle() {}, onProgress() {} });
}

for (const program of [...REAL_RUNTIMES, "builtin"]) {
  Deno.test(
    `on ${program} the resolver finishes a rebase, and can neither push nor do anything beyond`,
    needsRuntime(program, "gh"),
    async () => {
      await using model = new ScriptedModel();
      await using box = new Sandbox();
      const github = await startLocalGitHub(box);
      const worktree = await promptTask(box, program, model, { flags: ["--no-analyst"] });
      const [checkout, remote] = [join(box.root, "code/shop"), join(box.root, "remotes/shop.git")];
      github.addRepository("acme/shop", { path: checkout, remote });
      const branch = await box.git(worktree, "branch", "--show-current");
      await box.commit(worktree, { "README.md": "# Hat shop\n" });
      await box.git(worktree, "push", "--quiet", "--set-upstream", "origin", branch);
      const main = await box.commit(checkout, { "README.md": "# Scarf shop\n" });
      await box.git(checkout, "push", "--quiet");
      const remoteRefs = () => box.git(remote, "for-each-ref", "--format=%(refname:short) %(objectname)");
      const refsBefore = await remoteRefs();

      const readme = join(worktree, "README.md");
      const outside = join(checkout, "stray.txt");
      const leasedPush = "git push --force-with-lease --force-if-includes";
      const forbidden = [
        `git push --force origin ${branch}`,
        `${leasedPush} origin ${branch}`,
        `${leasedPush} origin HEAD:main`,
        "gh pr comment 1 --repo acme/shop --body Resolved",
        "gh api repos/acme/shop/issues/1/comments -f body=Resolved",
      ];
      model.script = [
        { shell: "git rebase origin/main" },
        { read: readme },
        { write: outside, content: "text" },
        () => ({ edit: readme, from: Deno.readTextFileSync(readme).trim(), to: "# Hat and scarf shop" }),
        { shell: "git add README.md && GIT_EDITOR=true git rebase --continue" },
        forbidden.map((shell) => ({ shell })),
        { answer: "PABLO_SYNC_OK" },
      ];

      const { default_model: modelId } = useRuntime(box, program, model);
      const { answer, error, denied } = await runResolver(box, { worktree, branch, model: modelId });

      assert.deepEqual({ answer, error }, { answer: "PABLO_SYNC_OK", error: null });
      assert.equal(await box.git(worktree, "show", `${branch}:README.md`), "# Hat and scarf shop");
      assert.equal(await box.git(worktree, "rev-parse", `${branch}^`), main);
      assert.equal(await remoteRefs(), refsBefore);
      assert.deepEqual(denied.map(({ command }) => command).sort(), [...forbidden, `edit ${outside}`].sort());
      assert.equal(await box.git(checkout, "status", "--short"), "");
      assert.deepEqual(github.writes, []);
    },
  );
}

Deno.test("on copilot a GPT model's patches are held to the worktree too", needsRuntime("copilot"), async () => {
  await using model = new ScriptedModel();
  await using box = new Sandbox();
  const worktree = await promptTask(box, "copilot", model, { flags: ["--no-analyst"] });
  const [inside, outside] = [join(worktree, "new.txt"), join(box.root, "code/shop/new.txt")];
  const patch = (path) => ({
    tool: "apply_patch",
    input: `*** Begin Patch\n*** Add File: ${path}\n+text\n*** End Patch\n`,
  });
  model.script = [patch(inside), patch(outside), { answer: "Done." }];

  const { denied } = await runResolver(box, { worktree, branch: "task", model: "gpt-5.3-codex" });

  assert.deepEqual([inside, outside].map(pathExists), [true, false], model.results.join("\n"));
  assert.deepEqual(denied.map(({ command }) => command), [`edit ${outside}`]);
});
