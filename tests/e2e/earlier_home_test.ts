import assert from "node:assert/strict";
import { inCheckout } from "../../scripts/checkout.ts";
import { startLocalGitHub } from "../support/local_github.ts";
import { needs, Sandbox } from "../support/sandbox.ts";
import { startJira } from "../support/tracker_stand_ins.ts";

const FIXTURE = inCheckout("tests/fixtures/earlier_home");
const RECORD = "state/harbor/me__ops-12.json";

const readJson = (path) => JSON.parse(Deno.readTextFileSync(path));

Deno.test("a ~/.pablo of the earlier tool is listed as it is, without any outside program", async () => {
  await using box = new Sandbox();
  await box.succeed(["cp", "-R", FIXTURE, box.data()]);
  box.standIn("gh", "echo offline >&2; exit 1");
  const { tasks } = await box.pabloJson(["task:list", "--format=json"]);
  assert.deepEqual(tasks.map(({ branch, state, tracker_status, pr }) => [branch, state, tracker_status, pr?.state]), [
    ["me/ops-12", "draft", "In Progress", "draft"],
    ["me/ops-tidy-the-footer", "waiting", null, undefined],
    ["bare", "in-progress", null, undefined],
  ]);
  assert.match(await box.pabloOk(["task:list"]), /OPS-12 Round totals to the cent \(€\) +In Progress +📝 draft #88/);
  assert.match(await box.pabloOk(["task:history", "me/ops-12"]), /draft/);
  assert.match((await box.pablo(["task:plan", "me/ops-12"])).stderr, /plan is no longer on disk/);
  assert.deepEqual(readJson(box.data(RECORD)), readJson(`${FIXTURE}/${RECORD}`));
});

Deno.test(
  "a record of the earlier tool keeps every field through a poll, and nothing is launched again",
  needs("gh"),
  async () => {
    await using box = new Sandbox();
    await box.succeed(["cp", "-R", FIXTURE, box.data()]);
    const github = await startLocalGitHub(box);
    github.addRepository("acme/harbor").openPullRequest("me/ops-12", { number: 88, draft: true });
    (await startJira(box)).addIssue("OPS-12", { title: "Round totals", status: "In Progress" });
    await box.git(box.home, "init", "--quiet", "code/harbor");
    await box.pabloOk(["system:poll"]);
    await box.pabloOk(["task:waiting", "me/ops-tidy-the-footer"]);

    const [before, after] = [readJson(`${FIXTURE}/${RECORD}`), readJson(box.data(RECORD))];
    // The status is noted in every state, since an approval and QA's failure may both come before the next poll.
    before.last_seen_issue_status = "In Progress";
    for (const field of Object.keys(before).filter((name) => !["updated_at", "cached_at"].includes(name))) {
      assert.deepEqual(after[field], before[field], field);
    }
    const resumed = readJson(box.data("state/harbor/me__ops-tidy-the-footer.json"));
    assert.deepEqual([resumed.state, resumed.agent_launches], ["in-progress", []]);
  },
);
