import assert from "node:assert/strict";
import { join } from "node:path";
import { pathExists } from "../../src/platform/files.ts";
import { useCodex } from "../support/codex.ts";
import { isCodex, needsRuntime, REAL_RUNTIMES } from "../support/real_runtimes.ts";
import { eventually, PABLO, Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";
import { openTerminal } from "../support/tmux.ts";
import { planOf, promptTask } from "./analyst_run.ts";

/** Answers the questions that a first interactive start would ask. */
function skipFirstStart(box, worktree, program, model) {
  const folders = [worktree, join(box.root, "code/shop")];
  const claude = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: ["dummy-key"] },
    projects: Object.fromEntries(folders.map((folder) => [folder, { hasTrustDialogAccepted: true }])),
  };
  box.write(join(box.home, ".claude.json"), JSON.stringify(claude));
  box.write(join(box.home, ".copilot/config.json"), JSON.stringify({ trustedFolders: folders }));
  if (!isCodex(program)) return;
  useCodex(box, model, {
    projects: Object.fromEntries(folders.map((folder) => [folder, { trust_level: "trusted" }])),
    notice: { model_migrations: { "gpt-5.5": "gpt-6-sol" } },
    // Otherwise an Enter that follows fast typing counts as part of a paste.
    disable_paste_burst: true,
  });
}

for (const program of REAL_RUNTIMES) {
  const options = needsRuntime(program, "tmux");

  Deno.test(
    `on ${program} a reopened run keeps its guard, and task:work opens on the whole plan`,
    options,
    async () => {
      const plan = `- don't "expand" $HOME\n${"- a step of the plan\n".repeat(1000)}- The last step.`;
      await using model = new ScriptedModel({ answer: plan });
      await using box = new Sandbox();
      const worktree = await promptTask(box, program, model);
      await planOf(box, worktree);
      skipFirstStart(box, worktree, program, model);

      model.script = [[{ shell: "touch made" }, { shell: "git log --oneline" }], { answer: "Still guarded." }];
      const resumed = await openTerminal(box, [PABLO, "agent:resume"], { cwd: worktree });
      if (isCodex(program)) {
        await resumed.waitFor("Open restricted");
        await resumed.confirm("The last step.");
      }
      await resumed.waitFor("The last step.");
      await resumed.type("Carry on");
      await resumed.waitFor("Carry on");
      await resumed.confirm("Still guarded.");
      const { system, results } = model.requests.findLast((request) => request.results.length > 0);
      assert.match(system, /You are PABLO's task analyst/);
      assert.match(results[1], /Start/);
      assert.ok(!pathExists(join(worktree, "made")));

      model.script = [{ answer: "At work." }];
      const working = await openTerminal(box, [PABLO, "task:work"], { cwd: worktree });
      await working.waitFor("At work.");
      const opening = await eventually(
        "the plan to reach the model",
        () => model.requests.find(({ prompt, tools }) => prompt.includes(plan) && tools.length > 0),
      );
      assert.ok(opening.tools.some((tool) => /^(edit|apply_patch|exec)$/i.test(tool)), opening.tools.join());
      assert.doesNotMatch(opening.system, /You are PABLO's task analyst/);
    },
  );
}
