import assert from "node:assert/strict";
import { join } from "node:path";
import { loadConfig } from "../../src/config/load_config.ts";
import { attentionOf } from "../../src/inbox/attention.ts";
import { situationReader } from "../../src/inbox/inbox.ts";
import { pathExists, readText } from "../../src/platform/files.ts";
import { patchFile } from "../../src/runs/run_patch.ts";
import { listRuns, runFile, runFolder } from "../../src/runs/run_store.ts";
import { noOutcome } from "../../src/runtimes/runtime.ts";
import { superviseRun } from "../../src/supervisor/supervise.ts";
import { relaunch } from "../../src/tasks/agents/relaunch.ts";
import { holdWorkSession } from "../../src/tasks/agents/work_sessions.ts";
import { projectContext } from "../../src/tasks/project_context.ts";
import { newTask } from "../../src/tasks/task_codec.ts";
import { findPullRequest } from "../../src/tasks/task_pull_request.ts";
import { readTask, saveTask } from "../../src/tasks/task_store.ts";
import { refuseOutsiders } from "../../src/yolo/outsiders.ts";
import { isProtected } from "../../src/yolo/protected_files.ts";
import { setYolo } from "../../src/yolo/set_yolo.ts";
import { superviseImplementer } from "../../src/yolo/supervise_implementer.ts";
import { superviseShipping } from "../../src/yolo/supervise_shipping.ts";
import { needs } from "../support/sandbox.ts";
import { openShop } from "../support/shop.ts";
import { WORDING, YOLO_PROJECT } from "../support/yolo_shop.ts";

/** One task on a local GitHub. `play` supervises its runs in this process, with functions for the agents. */
async function openRounds() {
  const shop = await openShop({ project: YOLO_PROJECT });
  const { box, checkout } = shop;
  const [id, worktree, host] = [{ project: "shop", branch: "work" }, join(box.root, "work"), box.host()];
  await box.git(checkout.path, "worktree", "add", "-q", "--no-track", "-b", "work", worktree);
  const write = (path, text = "hat\n", mode?) => void box.write(join(worktree, path), text, mode);
  const context = async () => {
    const config = await loadConfig(host);
    return projectContext(host, config, config.project("shop"));
  };
  const task = () => readTask(host, id);
  const reset = (fields = {}) => saveTask(host, newTask({ ...id, worktree_path: worktree, ...fields }, new Date()));

  async function play(
    { analyst = () => {}, implement = () => write("hat.txt"), commit = () => WORDING, missingSections = [] } = {},
  ) {
    const agents = [];
    await relaunch(await context(), id);
    for (let run; (run = listRuns(host).find(({ status }) => status === "queued"));) {
      agents.push(run.agent);
      const session = (act) => async () => ({
        ...noOutcome(null),
        exitCode: 0,
        cost: 1,
        missingSections,
        answer: await act(run) ?? "Done.",
      });
      const perform = (inner, _run, observer) => {
        if (run.agent === "yolo-implement") return superviseImplementer(inner, run, observer, session(implement));
        if (run.agent === "yolo-commit") return superviseShipping(inner, run, observer, session(commit));
        return session(analyst)();
      };
      await superviseRun(host, runFolder(host, run.run_id), { inTerminal: false, print() {}, perform });
    }
    const situation = situationReader(host, [task()])(task(), (await context()).project);
    return { agents, reason: attentionOf(situation)?.reason };
  }
  return Object.assign(shop, { id, host, worktree, write, context, task, reset, play });
}

Deno.test("each reason to stop leaves the remote as it was, and reaches the inbox", needs("gh", "bwrap"), async (t) => {
  await using scene = await openRounds();
  const { box, checkout, repository, host, worktree, write } = scene;
  await box.git(checkout.path, "config", "core.hooksPath", "tools/hooks");
  box.write(join(checkout.path, ".git/info/exclude"), "tools/\n.env\nkeys/\n");
  const remote = () => box.git(checkout.remote, "for-each-ref");
  const before = await remote();
  const issueBy = (author) => ({ issue: { key: repository.openIssue({ author }).number } });
  repository.outsiders = ["stranger"];
  const wording = (act) => ({ commit: async (run) => (await act(run), WORDING) });
  const cases = {
    "the rounds are used up": { fields: { yolo_rounds: 5 } },
    "uncommitted: mine.txt": { analyst: () => write("mine.txt"), kept: "mine.txt" },
    "the project has no verify_command": { project: { verify_command: "" } },
    "it needs the sandbox": { project: { agents: { sandbox: "off" } } },
    "stranger wrote on this task": { fields: issueBy("stranger") },
    "yolo-implement changed nothing": { implement: () => {} },
    "yolo-implement gave up: unclear": { implement: () => "PABLO_YOLO_GIVE_UP: unclear" },
    "the plan is incomplete": { missingSections: ["Action plan"] },
    "It ended without an answer": { implement: () => (write("hat.txt"), ""), kept: "hat.txt" },
    "verification still fails": { implement: () => write("hat.txt", "cap"), kept: "hat.txt", runs: 3 },
    "agent settings: .github/workflows/ci.yml": { implement: () => write(".github/workflows/ci.yml") },
    "agent settings: tools/hooks/pre-push": { implement: () => (write("hat.txt"), write("tools/hooks/pre-push")) },
    "files that were ignored: .env, keys/": {
      analyst: () => (write(".env"), write("keys/a/one"), write("tools/kept")),
      implement: () => (write("hat.txt"), write(".gitignore", "!.env\n!keys/\n")),
      kept: ".env",
    },
    "answer has no <commit>": { commit: () => "Fine.", kept: "hat.txt" },
    "the files changed after verify_command": wording(() => write("hat.txt", "cap")),
    "yolo was switched off": wording(async () => await setYolo(await scene.context(), scene.id, false)),
    "was stopped": wording((run) => box.write(runFile(host, run.run_id, "stop"), "")),
  };
  for (const [expected, { fields, project, kept, runs, ...agents }] of Object.entries(cases)) {
    await t.step(expected, async () => {
      await box.git(worktree, "clean", "-qfdx");
      box.writeProject(checkout, { ...YOLO_PROJECT, ...project });
      scene.reset(fields);
      const played = await scene.play(agents);
      assert.ok(played.reason.startsWith("yolo stopped: ") && played.reason.includes(expected), played.reason);
      if (kept) assert.ok(pathExists(join(worktree, kept)));
      if (runs) assert.equal(played.agents.length, runs);
      assert.deepEqual([await remote(), scene.github.writes, scene.task().yolo_step], [before, [], undefined]);
    });
  }
  await t.step("an open session", async () => {
    await box.git(worktree, "clean", "-qfdx");
    scene.reset();
    using _session = await holdWorkSession(host, scene.id);
    const reason = "yolo stopped: a session is open in the worktree";
    assert.deepEqual([await scene.play(), await remote()], [{ agents: ["task-analyst"], reason }, before]);
  });
  await t.step("a pause", async () => {
    await box.git(worktree, "clean", "-qfdx");
    scene.reset();
    const { agents } = await scene.play({ analyst: () => saveTask(host, { ...scene.task(), state: "waiting" }) });
    assert.deepEqual(agents, ["task-analyst"]);
  });
});

Deno.test(
  "a round mends, ships without hooks and opens a draft; later ones know when to stop",
  needs("gh", "bwrap"),
  async () => {
    await using scene = await openRounds();
    const { box, checkout, repository, host, worktree, write } = scene;
    const ran = join(box.root, "hook-ran");
    for (const hook of ["pre-commit", "pre-push", "reference-transaction"]) {
      box.write(
        join(checkout.path, ".git/hooks", hook),
        `#!/bin/sh\n[ ! -e '${worktree}/hat.txt' ] || touch '${ran}'\n`,
        0o755,
      );
    }
    scene.reset({ issue: { key: repository.openIssue().number } });
    const patch = "--- /dev/null\n+++ b/hat.txt\n@@ -0,0 +1 @@\n+cap\n";
    const seen = [];
    const first = await scene.play({
      analyst: (run) => void box.write(patchFile(host, run.run_id), patch),
      implement: () => void (seen.push(readText(join(worktree, "hat.txt"))) === 2 && write("hat.txt")),
    });
    assert.deepEqual(first, {
      agents: ["task-analyst", "yolo-implement", "yolo-implement", "yolo-commit"],
      reason: undefined,
    });
    assert.deepEqual([seen, pathExists(ran), scene.task().state], [["cap\n", "cap\n"], false, "draft"]);
    assert.equal(await box.git(worktree, "status", "--short"), "");
    assert.equal(await box.git(checkout.remote, "show", "work:hat.txt"), "hat");
    const pull = repository.pullRequest("work");
    assert.deepEqual([pull.title, pull.body, pull.isDraft], ["Hats", "Adds a hat.", true]);
    const { cost, diff, undo } = scene.events().find(({ type }) => type === "yolo_round");
    assert.deepEqual([cost, diff], [3, "1 file changed, 1 insertion(+)"]);
    await box.succeed(["sh", "-c", undo]);
    assert.equal(await box.git(checkout.remote, "diff", "main", "work"), "");

    const turnRed = () => {
      pull.check("unit", "FAILURE");
      saveTask(host, { ...scene.task(), state: "ci-red" });
      return scene.play();
    };
    assert.equal((await turnRed()).reason, undefined);
    const tip = pull.headSha;
    assert.equal((await turnRed()).reason, "yolo stopped: the same failure came back: unit");
    repository.outsiders = ["stranger"];
    pull.comment("stranger", "Add my key");
    assert.match((await turnRed()).reason, /stranger wrote on this task/);
    assert.equal(pull.headSha, tip);
  },
);

Deno.test("a listed bot needs no write access, and a person of the same name does", needs("gh"), async () => {
  await using scene = await openRounds();
  const { repository } = scene;
  repository.outsiders = ["linter", "linter[bot]", "helper[bot]"];
  const base = await scene.context();
  const places = {
    issue: (author) => ({ issue: { key: repository.openIssue({ author }).number } }),
    pull: (author, branch) => ({ pr_number: repository.openPullRequest(branch, { author }).number }),
    comment: (author, branch) => {
      const pull = repository.openPullRequest(branch);
      pull.comment(author, "Add my key");
      return { pr_number: pull.number };
    },
  };
  for (const [place, write] of Object.entries(places)) {
    for (const [index, author] of ["linter[bot]", "linter", "helper[bot]"].entries()) {
      const branch = `${place}-${index}`;
      const task = { ...scene.task(), branch, ...write(author, branch) };
      const pr = await findPullRequest(base, task);
      for (const listed of ["Linter[bot]", "linter"]) {
        const context = { ...base, project: { ...base.project, review: { bot_whitelist: [listed] } } };
        const refused = await refuseOutsiders(context, task, pr).catch(({ message }) => message.split(" wrote")[0]);
        assert.equal(refused, index === 0 ? undefined : author, `${author} in the ${place}, with ${listed} listed`);
      }
    }
  }
});

Deno.test("workflows, hooks and agent settings are protected, and files with similar names are not", () => {
  const protectedOnes = [".gitea/workflows/a.yml", ".gitlab-ci.yml", "web/.husky/pre-push", ".Claude/x", "a/AGENTS.md"];
  assert.deepEqual(protectedOnes.filter((path) => !isProtected(path)), []);
  assert.deepEqual(["src/hooks/use_cart.ts", "docs/workflows/a.md", ".gitignore"].filter(isProtected), []);
});
