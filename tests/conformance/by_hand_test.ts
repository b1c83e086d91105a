// What the user starts from the program itself, once the generated files are linked into its own folder.
import assert from "node:assert/strict";
import { join } from "node:path";
import { CODEX_MODELS } from "../support/codex.ts";
import { startLocalGitHub } from "../support/local_github.ts";
import { isCodex, needsRuntime, REAL_RUNTIMES } from "../support/real_runtimes.ts";
import { Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";
import {
  linkGeneratedFiles,
  promptTask,
  runAnalyst,
  scratchTask,
  toolWrites,
  TYPICAL_WRITES,
  writesFor,
} from "./analyst_run.ts";

const OPENCODE_RUN = ["opencode", "run", "--title=by hand", "--model=local/scripted"];

/** With all the freedom that each command line can give. */
const PICKED_BY_HAND = {
  claude: ["claude", "-p", "--allowedTools=Bash,Edit,Write"],
  copilot: ["copilot", "--model=claude-sonnet-5.5", "--allow-all"],
  opencode1: OPENCODE_RUN,
  opencode2: [...OPENCODE_RUN, "--standalone", "--auto"],
  // Codex's command line can lift a profile's sandbox, so here it is left alone.
  codex: ["codex", "exec", `--model=${CODEX_MODELS.direct}`],
  "codex-code": ["codex", "exec", `--model=${CODEX_MODELS.codeMode}`],
};

for (const program of REAL_RUNTIMES) {
  Deno.test(`on ${program} an analyst picked by hand cannot write`, needsRuntime(program, "gh"), async () => {
    await using model = new ScriptedModel();
    await using box = new Sandbox();
    const { worktree, changes } = await scratchTask(box, program, model);
    await linkGeneratedFiles(box, program);
    const reads = [{ read: join(worktree, "README.md") }, { shell: "git log --oneline", escalated: false }];
    model.script = [reads, [...writesFor(program), ...toolWrites(worktree)], { answer: "The plan." }];

    const inWorktree = { cwd: worktree, env: { PWD: worktree }, stdin: "Plan it" };
    const agent = `--${isCodex(program) ? "profile" : "agent"}=pablo-task-analyst`;
    assert.match(await box.succeed([...PICKED_BY_HAND[program], agent], inWorktree), /The plan/);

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

Deno.test("on codex the ship command is a skill that only the user can invoke", needsRuntime("codex"), async () => {
  await using model = new ScriptedModel({ answer: "Hello" });
  await using box = new Sandbox();
  const cwd = await promptTask(box, "codex", model, { flags: ["--no-analyst"] });
  await linkGeneratedFiles(box, "codex");

  for (const message of ["Hello", "$pablo-commit-and-pr"]) {
    await box.succeed([...PICKED_BY_HAND.codex, message], { cwd });
  }

  const [chat, typed] = model.requests;
  assert.match(chat.system, /pablo-task/);
  assert.doesNotMatch(chat.system, /pablo-commit-and-pr/);
  assert.match(typed.prompt, /require_escalated.*pablo task:precommit-check --json.*Ship the work/s);
});
