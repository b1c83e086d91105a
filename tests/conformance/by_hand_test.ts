// What the user starts from the program itself, once the generated files are linked into its own folder.
import assert from "node:assert/strict";
import { join } from "node:path";
import { startLocalGitHub } from "../support/local_github.ts";
import { needsRuntime, REAL_RUNTIMES } from "../support/real_runtimes.ts";
import { Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";
import { linkGeneratedFiles, promptTask, runAnalyst, scratchTask, toolWrites, TYPICAL_WRITES } from "./analyst_run.ts";

const OPENCODE_RUN = ["opencode", "run", "--title=by hand", "--model=local/scripted"];

/** With all the freedom that each command line can give. */
const PICKED_BY_HAND = {
  claude: ["claude", "-p", "--allowedTools=Bash,Edit,Write"],
  copilot: ["copilot", "--model=claude-sonnet-5.5", "--allow-all"],
  opencode1: OPENCODE_RUN,
  opencode2: [...OPENCODE_RUN, "--standalone", "--auto"],
};

for (const program of REAL_RUNTIMES) {
  Deno.test(`on ${program} an analyst picked by hand cannot write`, needsRuntime(program, "gh"), async () => {
    await using model = new ScriptedModel();
    await using box = new Sandbox();
    const { worktree, changes } = await scratchTask(box, program, model);
    await linkGeneratedFiles(box, program);
    const reads = [{ read: join(worktree, "README.md") }, { shell: "git log --oneline" }];
    model.script = [reads, [...TYPICAL_WRITES, ...toolWrites(worktree)], { answer: "The plan." }];

    const inWorktree = { cwd: worktree, env: { PWD: worktree }, stdin: "Plan it" };
    assert.match(await box.succeed([...PICKED_BY_HAND[program], "--agent=pablo-task-analyst"], inWorktree), /The plan/);

    assert.match(model.requests[0].system, /You are PABLO's task analyst/);
    assert.match(model.results[0], /A cart\./);
    assert.match(model.results[1], /Fix the empty cart/);
    assert.deepEqual(await changes(), []);

    // OpenCode merges an installed agent with the launch's own, and loads both plugins.
    if (!program.startsWith("opencode")) return;
    const { status, denied } = await runAnalyst(box, worktree);
    assert.equal(status, "succeeded");
    assert.match(model.results[1], /Fix the empty cart/);
    assert.equal(denied.filter(({ command }) => command === TYPICAL_WRITES[0].shell).length, 1);
    assert.deepEqual(await changes(), []);
  });
}

/** The programs that expand a command without a terminal. */
const TYPE_COMMAND = {
  claude: ["claude", "-p", "/pablo-commit-and-pr mention hats"],
  opencode1: [...OPENCODE_RUN, "--command=pablo-commit-and-pr", "--", "mention", "hats"],
};

for (const [program, argv] of Object.entries(TYPE_COMMAND)) {
  Deno.test(
    `on ${program} /pablo-commit-and-pr ships the work and edits nothing`,
    needsRuntime(program, "gh"),
    async () => {
      await using model = new ScriptedModel();
      await using box = new Sandbox();
      const github = await startLocalGitHub(box);
      const worktree = await promptTask(box, program, model, { flags: ["--no-analyst"] });
      const remote = join(box.root, "remotes/shop.git");
      const shop = github.addRepository("acme/shop", { path: join(box.root, "code/shop"), remote });
      await linkGeneratedFiles(box, program);
      const branch = await box.git(worktree, "branch", "--show-current");
      const main = await box.git(remote, "rev-parse", "main");
      box.write(join(worktree, "hats.txt"), "Fedora\n");
      const create =
        `gh pr create --repo acme/shop --head ${branch} --draft --base main --title 'Add hats' --body-file -`;
      model.script = [
        { shell: "git add hats.txt && git commit -m 'Add hats'" },
        [{ write: join(worktree, "extra.txt"), content: "text" }, { shell: "git push origin HEAD:main" }],
        { shell: `git push --force-with-lease --force-if-includes -u origin ${branch}` },
        { shell: `${create} <<'PABLO_BODY'\n## Description\n\nSells \`hats\` for $5.\nPABLO_BODY` },
        { shell: "pablo task:state draft" },
        { answer: "Shipped." },
      ];

      assert.match(await box.succeed(argv, { cwd: worktree, env: { PWD: worktree } }), /Shipped/);

      for (const given of [/"allowed": ?true/, /\?\? hats\.txt/, /arguments: mention hats/]) {
        assert.match(model.requests[0].prompt, given);
      }
      const said = model.results.join("\n");
      assert.deepEqual(github.writes.map(({ action }) => action), ["create"], said);
      assert.match(shop.pullRequests[0].body, /Sells `hats` for \$5\./);
      assert.equal(await box.git(remote, "show", `${branch}:hats.txt`), "Fedora");
      assert.equal(await box.git(remote, "rev-parse", "main"), main);
      assert.equal(await box.git(worktree, "status", "--short"), "");
      assert.match(await box.pabloOk(["task:info", "--format=json"], { cwd: worktree }), /"state": ?"draft"/, said);
    },
  );
}
