import assert from "node:assert/strict";
import { join } from "node:path";
import { pathExists, readText, removePath } from "../../src/platform/files.ts";
import { isSupervised, listRuns } from "../../src/runs/run_store.ts";
import { readLastSync } from "../../src/sync/sync_log.ts";
import { giteaStage, shipCommand } from "../support/gitea_stage.ts";
import { LocalGitea } from "../support/local_gitea.ts";
import { eventually, needs, Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";

const SIGNAL = "QA failed";

Deno.test("on a real Gitea, a task goes from its issue to its merge", needs("gitea", "tea"), async () => {
  await using server = await LocalGitea.start();
  await using model = new ScriptedModel({ answer: "The plan." });
  await using box = new Sandbox();
  const stage = await giteaStage(server, box);
  const { api, checkout } = stage;
  box.env.PABLO_BASE_URL = `${model.url}/builtin/v1`;
  box.writeConfig({ agent_runtime: "builtin", agent_backend: "headless", ci: { grace_seconds: 0 } });
  box.writeProject(checkout, {
    repo: { path: checkout.path, primary_branch: "main", forge: "gitea" },
    issue_tracker: { provider: "gitea", project_key: "SHOP" },
    testing: { failure_signal: SIGNAL },
    review: { rerequest: true },
  });

  const issue = await stage.openIssue({ title: "Cart empties", body: "The hat falls out", comment: "Also the scarf" });
  const { branch, worktree_path: cwd } = (await box.pabloJson(["task:start", "--format=json", issue.html_url])).task;
  const recordFile = box.data("state/shop", `${branch}.json`);
  const record = () => JSON.parse(readText(recordFile));
  const runsToEnd = () =>
    eventually("the runs to end", () => !listRuns(box.host()).some(({ run_id }) => isSupervised(box.host(), run_id)));
  const poll = () => box.pabloOk(["system:poll"]);
  const pollTo = async (state) => {
    const said = await poll();
    assert.equal(record().state, state, said);
  };
  const promptOf = async (agent) => {
    assert.equal((await box.pabloJson(["task:plan", "--wait", "--format=json"], { cwd })).agent, agent);
    await runsToEnd();
    return model.requests.at(-1).prompt;
  };
  assert.match(await promptOf("task-analyst"), /Cart empties.*The hat falls out.*Also the scarf/s);

  // The ship command's own line opens the pull request.
  await box.commit(cwd, { "hat.txt": "top hat\n" });
  await box.git(cwd, "push", "--quiet", "--set-upstream", "origin", branch);
  const facts = await box.pabloJson(["task:precommit-check"], { cwd });
  assert.deepEqual([facts.forge, facts.repository], ["gitea", `${server.host}/author/shop`]);
  const values = { ...facts, owner: "author", repo: "shop", title: "Keep the hat, always", body: "Closes #1" };
  await box.succeed(shipCommand(values), { cwd });
  const request = stage.request((await api("GET", "pulls"))[0], cwd);
  const pull = () => api("GET", `pulls/${request.number}`);
  await box.pabloOk(["task:state", "draft"], { cwd });
  const finish = await request.startJob();
  await pollTo("draft");
  await finish(false, "Error: no hat");
  await pollTo("ci-red");
  assert.match(await promptOf("ci-analyst"), /ci \/ test.*Error: no hat/s);

  const rerun = await box.pablo(["task:retrigger-ci"], { cwd });
  assert.equal(rerun.code, 1);
  assert.ok(rerun.stderr.includes(`Re-run them at ${server.url}/author/shop/actions/runs/1`), rerun.stderr);

  const shipFix = async () => {
    await request.push();
    await box.pabloOk(["task:state", "draft"], { cwd });
    await (await request.startJob())(true, "Done");
    await pollTo("waiting-review");
    assert.equal((await pull()).title, "Keep the hat, always");
  };
  await shipFix();
  await request.requestChanges("Rename the hat");
  await pollTo("request-changes");
  assert.match(await promptOf("pr-feedback"), /hat\.txt.*Rename the hat/s);
  assert.equal((await pull()).draft, true);
  await shipFix();
  assert.ok((await api("GET", `pulls/${request.number}/reviews`)).some(({ state }) => state === "REQUEST_REVIEW"));

  await request.approve();
  await pollTo("needs-testing");
  await api("POST", `issues/${issue.number}/comments`, { body: "The hat is upside down" }, "reviewer");
  await request.label(SIGNAL);
  await pollTo("testing-failed");
  assert.match(await promptOf("task-feedback"), /The hat is upside down/);
  await box.git(cwd, "reset", "--soft", "main");
  await box.git(cwd, "commit", "--quiet", "--message", "Keep the hat");
  await box.commit(cwd, { "scarf.txt": "scarf\n" });
  await box.git(cwd, "push", "--quiet", "--force-with-lease");
  await request.follow();
  await box.pabloOk(["task:state", "draft"], { cwd });
  await (await request.startJob())(true, "Done");
  await pollTo("waiting-review");
  await request.approve();
  await pollTo("needs-testing");

  // Someone else changes the same line. An approved pull request is synced only because it conflicts.
  await api("PUT", "contents/hat.txt", { sha: (await api("GET", "contents/hat.txt")).sha, content: btoa("cap\n") });
  await eventually("Gitea to see the conflict", async () => !(await pull()).mergeable);
  await pollTo("needs-testing");
  assert.equal(record().cached.conflicting, true);
  const file = join(cwd, "hat.txt");
  model.script = [
    ({ prompt }) => ({ shell: prompt.match(/git rebase [0-9a-f]{40}/)[0] }),
    { read: file },
    () => ({ edit: file, from: readText(file), to: "hat and cap\n" }),
    { shell: "git add hat.txt && GIT_EDITOR=true git rebase --continue" },
    { answer: "Kept both.\n\nPABLO_SYNC_OK" },
  ];
  await box.pabloOk(["sync:run", "shop", "--apply"]);
  await eventually("the resolver", () => listRuns(box.host()).at(-1).finished_at);
  await runsToEnd();
  const [report] = readLastSync(box.host(), "shop").reports;
  assert.equal(report.action, "synced", report.detail);
  await request.follow();

  await request.merge();
  removePath(box.data("stamps/shop.poll"));
  await box.pabloOk(["system:dispatch"]);
  assert.deepEqual([pathExists(recordFile), pathExists(cwd)], [false, false]);
  assert.equal(await api("GET", "raw/hat.txt"), "hat and cap\n");
  assert.deepEqual(listRuns(box.host()).map(({ agent, status }) => `${agent} ${status}`), [
    "task-analyst succeeded",
    "ci-analyst succeeded",
    "pr-feedback succeeded",
    "task-feedback succeeded",
    "rebase-conflict-resolver succeeded",
  ]);
});
