import assert from "node:assert/strict";
import { join } from "node:path";
import { readText, removePath } from "../../src/platform/files.ts";
import { needsRuntime } from "../support/real_runtimes.ts";
import { eventually } from "../support/sandbox.ts";
import { openShop } from "../support/shop.ts";
import { startJira, startLinear } from "../support/tracker_stand_ins.ts";

const SIGNAL = "QA failed";

async function prefixedIssue(start, { box }) {
  const issue = (await start(box)).addIssue("OPS-12", { title: "Cart empties", status: "In Progress" });
  return { issue, input: "ops-12", failQa: () => issue.moveTo(SIGNAL) };
}

const TRACKERS = {
  github: ({ repository }) => ({
    issue: repository.openIssue({ title: "Cart empties", number: 12 }),
    input: "#12",
    failQa: (pull) => pull.label(SIGNAL),
  }),
  jira: (shop) => prefixedIssue(startJira, shop),
  linear: (shop) => prefixedIssue(startLinear, shop),
};

for (const [provider, setUp] of Object.entries(TRACKERS)) {
  Deno.test(
    `with ${provider}, the dispatcher takes a task through CI, review, QA and back`,
    needsRuntime("claude", "gh"),
    async () => {
      await using shop = await openShop({
        program: "claude",
        project: {
          issue_tracker: { provider, project_key: "OPS", repo: "acme/shop", site: "acme.example.com" },
          testing: { failure_signal: SIGNAL },
          hooks: { command: 'echo "$PABLO_EVENT $PABLO_TASK $PABLO_TO$PABLO_AGENT" >>"$HOME/hooks"' },
        },
      });
      const { box, model, github, repository } = shop;
      const { issue, input, failQa } = await setUp(shop);
      const task = await shop.start(input);
      const cwd = task.worktree_path;
      const dispatchTo = async (state) => {
        removePath(join(box.data("stamps"), "shop.poll"));
        await box.pabloOk(["system:dispatch"]);
        assert.equal(shop.record("ops-12").state, state);
      };
      const promptOf = async (agent) => {
        assert.equal((await box.pabloJson(["task:plan", "--wait", "--format=json"], { cwd })).agent, agent);
        return model.requests.at(-1).prompt;
      };
      const shipFix = async () => {
        await github.nextSecond();
        await shop.push(task);
        await box.pabloOk(["task:state", "draft"], { cwd });
        pull.check("unit", "SUCCESS");
        await dispatchTo("waiting-review");
      };
      assert.match(await promptOf("task-analyst"), /Cart empties/);

      await shop.push(task);
      const create = ["pr", "create", "--repo", "acme/shop", "--draft", "--head", "ops-12", "--base", "main"];
      await box.succeed(["gh", ...create, "--title", "Keep the hat", "--body", "Done"], { cwd });
      const pull = repository.pullRequest("ops-12");
      await box.pabloOk(["task:state", "draft"], { cwd });
      pull.check("unit", "FAILURE", { log: "Error: no hat" });
      await dispatchTo("ci-red");
      assert.match(await promptOf("ci-analyst"), /acme\/shop\/pull\/\d+\)\. Find out why.*Error: no hat/s);
      await shipFix();

      pull.review("reviewer", "CHANGES_REQUESTED", { threads: [{ body: "Rename the hat" }] });
      await dispatchTo("request-changes");
      assert.match(await promptOf("pr-feedback"), /Rename the hat/);
      assert.equal(pull.isDraft, true);
      await dispatchTo("request-changes");
      await shipFix();

      pull.review("reviewer", "APPROVED");
      await dispatchTo("needs-testing");
      issue.comment("qa", "The hat is upside down");
      failQa(pull);
      await dispatchTo("testing-failed");
      assert.match(await promptOf("task-feedback"), /The hat is upside down/);
      await shipFix();

      // The first approval does not cover the fix, and the first QA failure does not count again.
      await dispatchTo("waiting-review");
      pull.review("reviewer", "APPROVED");
      await dispatchTo("needs-testing");
      await dispatchTo("needs-testing");

      assert.deepEqual(shop.launched(), ["task-analyst", "ci-analyst", "pr-feedback", "task-feedback"]);
      assert.deepEqual(github.writes.map(({ action }) => action), [
        "create",
        "ready",
        "draft",
        "ready",
        "draft",
        "ready",
      ]);
      const hooks = () => readText(join(box.home, "hooks")).trim().split("\n");
      await eventually("every hook", () => hooks().length >= 16);
      assert.equal(hooks().filter((line) => line === "transition ops-12 needs-testing").length, 2);
      assert.equal(hooks().filter((line) => line.startsWith("agent-finished")).length, 4);
      assert.equal(hooks().length, 16);
    },
  );
}
