import assert from "node:assert/strict";
import { needsRuntime, REAL_RUNTIMES } from "../support/real_runtimes.ts";
import { openShop } from "../support/shop.ts";

for (const program of REAL_RUNTIMES) {
  Deno.test(
    `on ${program}, an issue and then a red pull request become plans`,
    needsRuntime(program, "gh"),
    async () => {
      await using shop = await openShop({ program });
      const { box, model, github, repository } = shop;
      await Deno.remove(box.data("projects"), { recursive: true });
      await box.pabloOk(["project:new", "shop", "--repo", "acme/shop", "--yes"], { cwd: shop.checkout.path });
      await Deno.remove(box.data("runtime"), { recursive: true }).catch(() => {});

      const issue = repository.openIssue({ title: "Cart empties", body: "Adding a hat empties the cart." });
      model.script = [{ shell: "git log --format=%s" }, ({ results }) => ({ answer: `Plan after: ${results[0]}` })];
      assert.match(await box.pabloOk(["task:start", issue.url]), /Started shop-1 in shop: Cart empties/);
      const cwd = await box.pabloOk(["task:path", "shop-1"]);
      assert.match(await box.pabloOk(["task:plan", "--wait"], { cwd }), /^Plan after: .*Start/s);
      assert.match(model.requests.at(-1).prompt, /Adding a hat empties the cart\./);

      await shop.push(shop.record("shop-1"));
      const pull = repository.openPullRequest("shop-1", { draft: true });
      await box.pabloOk(["task:state", "draft"], { cwd });
      pull.check("unit", "FAILURE", { log: "AssertionError: the cart holds 0 hats" });
      model.script = [{ answer: "Keep the hat in the cart." }];
      assert.match(await box.pabloOk(["system:poll"]), /shop-1: draft → ci-red, launched ci-analyst/);
      const result = await box.pabloJson(["task:plan", "--wait", "--format=json", "shop-1"]);
      assert.deepEqual([result.agent, result.status, result.plan], [
        "ci-analyst",
        "succeeded",
        "Keep the hat in the cart.\n",
      ]);
      assert.match(model.requests.at(-1).prompt, /AssertionError: the cart holds 0 hats/);
      assert.match(await box.pabloOk(["task:list"]), /ci-analyst has a plan: pablo task:plan shop-1/);

      pull.check("unit", "SUCCESS");
      await box.pabloOk(["system:poll"]);
      assert.equal(pull.isDraft, false);
      assert.equal((await box.pabloJson(["task:info"], { cwd })).state, "waiting-review");
      assert.deepEqual(github.writes.map(({ action }) => action), ["ready"]);
      assert.deepEqual(shop.events().map((event) => event.to ?? event.status ?? event.type), [
        ...["task_opened", "agent_run_started", "succeeded", "draft"],
        ...["ci-red", "agent_run_started", "succeeded", "ready-to-review", "waiting-review"],
      ]);
    },
  );
}
