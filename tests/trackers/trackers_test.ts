import assert from "node:assert/strict";
import { TRACKERS } from "../../src/trackers/registry.ts";
import { Sandbox } from "../support/sandbox.ts";
import { startJira, startLinear } from "../support/tracker_stand_ins.ts";

const STAND_INS = { jira: startJira, linear: startLinear };
const DAYS = ["2026-03-01T09:00:00.000Z", "2026-03-02T09:00:00.000Z"];

const FORGE_HOSTS = { gitlab: "gitlab.com", gitea: "git.example" };

function contextOf(box, tracker = "github") {
  const repository = () => Promise.resolve({ host: FORGE_HOSTS[tracker] ?? "github.com", owner: "acme", name: "shop" });
  return { host: box.host(), projectKey: "OPS", site: "acme.atlassian.net", repoPath: box.home, repository };
}

async function statuses(box, name, keys) {
  const found = await TRACKERS[name].fetchStatuses(contextOf(box), keys);
  return keys.map((key) => found.get(key)).map((entry) => entry.known ? entry.value.status : null);
}

Deno.test("each tracker recognises links to its own project's issues, and no others", async () => {
  await using box = new Sandbox();
  const links = {
    "https://github.com/Acme/Shop/issues/45": { github: "45" },
    "https://github.com/acme/shop/pull/45": {},
    "https://github.com/acme/other/issues/45": {},
    "https://gitlab.com/acme/shop/-/issues/46": { gitlab: "46" },
    "https://gitlab.com/acme/shop/-/merge_requests/46": {},
    "https://git.example/acme/shop/issues/47": { gitea: "47" },
    "https://git.example/acme/shop/pulls/47": {},
    "https://jira.example/browse/ops-12?focusedCommentId=1": { jira: "OPS-12" },
    "https://acme.atlassian.net/jira/software/projects/OPS/boards/1?selectedIssue=OPS-3": { jira: "OPS-3" },
    "https://acme.atlassian.net/browse/DEVOPS-12": {},
    "https://linear.app/acme/issue/OPS-4/cart-empties": { linear: "OPS-4" },
    "https://other.example/acme/issue/OPS-4": {},
  };
  for (const [link, expected] of Object.entries(links)) {
    for (const [name, tracker] of Object.entries(TRACKERS)) {
      assert.equal(
        await tracker.keyFromLink(contextOf(box, name), new URL(link)),
        expected[name] ?? null,
        `${name} ${link}`,
      );
    }
  }
});

for (const [name, start] of Object.entries(STAND_INS)) {
  Deno.test(`${name} gives an issue with its comments oldest first, asked from the checkout`, async () => {
    await using box = new Sandbox();
    const service = start(box);
    const issue = service.addIssue("OPS-1", {
      title: "帽子",
      status: "Doing",
      description: "Add a hat.",
      labels: ["ui"],
    });
    issue.comment("qa", "First", { at: DAYS[0] });
    issue.comment(name === "linear" ? null : undefined, "Second", { at: DAYS[1] });

    const { fields, description, comments, ...head } = await TRACKERS[name].fetchDetails(contextOf(box), "OPS-1");
    const url = issue.url ?? "https://acme.atlassian.net/browse/OPS-1";
    assert.deepEqual(head, { key: "OPS-1", title: "帽子", status: "Doing", url });
    assert.deepEqual([fields.Labels, description], ["ui", "Add a hat."]);
    assert.deepEqual(comments.map(({ author, body }) => [author, body]), [["qa", "First"], ["unknown", "Second"]]);
    assert.deepEqual(await TRACKERS[name].fetchIssue(contextOf(box), "OPS-1"), head);
    assert.equal(service.calls[0].cwd, box.home);
  });

  Deno.test(`${name} names an issue it cannot read, and passes on nothing that is not a key`, async () => {
    await using box = new Sandbox();
    const service = start(box);
    await assert.rejects(
      TRACKERS[name].fetchIssue(contextOf(box), "OPS-9"),
      /Cannot read \w+ issue "OPS-9": .*not (exist|found)/,
    );
    await assert.rejects(TRACKERS[name].fetchIssue(contextOf(box), "--web"), /not a key/);
    assert.deepEqual(await statuses(box, name, ['OPS-1") OR ("']), [null]);
    assert.equal(service.calls.length, 1);
  });

  Deno.test(`${name} gives 200 statuses in one call, and a deleted key hides no other`, async () => {
    await using box = new Sandbox();
    const service = start(box);
    const issues = Array.from({ length: 200 }, (_, n) => service.addIssue(`OPS-${n + 1}`, { status: `Step ${n}` }));
    const keys = issues.map(({ key }) => key);
    assert.deepEqual(await statuses(box, name, keys), issues.map(({ status }) => status));
    assert.equal(service.calls.length, 1);

    issues[7].delete();
    assert.deepEqual(await statuses(box, name, keys), issues.map(({ status }) => status).with(7, null));
    assert.ok(service.calls.length <= 3);
  });

  Deno.test(`when ${name} fails, every status is unknown with the cause, and it is not pestered`, async () => {
    await using box = new Sandbox();
    const service = Object.assign(start(box), { failure: "unauthorized" });
    const found = await TRACKERS[name].fetchStatuses(contextOf(box), ["OPS-1", "OPS-2", "OPS-3"]);
    assert.deepEqual([...found.values()], Array(3).fill({ known: false, error: "unauthorized" }));
    assert.ok(service.calls.length <= 2);

    box.standIn(name === "jira" ? "acli" : name, "echo 'A new version is available'");
    assert.deepEqual(await statuses(box, name, ["OPS-1"]), [null]);
  });
}

Deno.test("jira finds the deleted keys when the error does not name them, away from the session bus", async () => {
  await using box = new Sandbox();
  box.env.DBUS_SESSION_BUS_ADDRESS = `unix:path=${box.root}/bus`;
  const jira = Object.assign(startJira(box), { namesMissingKeys: false });
  for (const key of ["OPS-2", "OPS-3"]) jira.addIssue(key);
  assert.deepEqual(await statuses(box, "jira", ["OPS-1", "OPS-2", "OPS-3", "OPS-4"]), [null, "To Do", "To Do", null]);
  assert.deepEqual(new Set(jira.calls.map(({ dbus }) => dbus)), new Set(["unix:path=/nonexistent"]));
});

Deno.test("linear follows a long history and keeps only the moves, oldest first", async () => {
  await using box = new Sandbox();
  const issue = startLinear(box).addIssue("OPS-1");
  issue.moveTo("QA failed", { at: DAYS[0] });
  for (let edits = 0; edits < 60; edits++) issue.moveTo(null);
  issue.moveTo("Done", { at: DAYS[1] });
  const found = await TRACKERS.linear.fetchStatuses(contextOf(box), ["OPS-1"]);
  assert.deepEqual(found.get("OPS-1").value.history, [{ status: "QA failed", at: DAYS[0] }, {
    status: "Done",
    at: DAYS[1],
  }]);
});
