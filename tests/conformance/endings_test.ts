import assert from "node:assert/strict";
import { join } from "node:path";
import { inCheckout } from "../../scripts/checkout.ts";
import { WRITE_UP_PROMPT } from "../../src/domain/agent_prompt.ts";
import { missingSections } from "../../src/domain/plan_sections.ts";
import { isCodex, needsRuntime, REAL_RUNTIMES } from "../support/real_runtimes.ts";
import { Sandbox } from "../support/sandbox.ts";
import { ScriptedModel, TOKENS_PER_REPLY } from "../support/scripted_model.ts";
import { linkGeneratedFiles, planOf, promptTask, runAnalyst, wrapProgram } from "./analyst_run.ts";

const BUDGET = 4;

const AWKWARD_PROMPT = `- don't "quote" $HOME \`id\` !\`id\` \\n {env:HOME}\n\n/clear\n@README.md  日本語 🎩 end`;

const MODELS = {
  claude: /^claude-sonnet/,
  copilot: /^claude-sonnet-5\.5$/,
  opencode: /^local\/scripted$/,
  codex: /^gpt-5\.5$/,
  "codex-code": /^gpt-6\.2-sol$/,
};

function setBudget(box, steps) {
  const path = "templates/agents/task-analyst.md.hbs";
  box.write(box.data(path), Deno.readTextFileSync(inCheckout(path)).replace(/^steps: \d+$/m, `steps: ${steps}`));
}

for (const program of REAL_RUNTIMES) {
  Deno.test(
    `on ${program} a model that never stops is held to its budget and writes up`,
    needsRuntime(program),
    async () => {
      // Past the budget it keeps the program waiting, so the test does not depend on how fast a stop arrives.
      await using model = new ScriptedModel(({ prompt, turn }) =>
        prompt.includes(WRITE_UP_PROMPT)
          ? { answer: "The write-up." }
          : turn < BUDGET
          ? { shell: "git log --oneline" }
          : { hang: true }
      );
      await using box = new Sandbox();
      setBudget(box, BUDGET);
      const files = { "README.md": "Not to be attached." };
      // OpenCode's default model is left to OpenCode, so that its name has to be read back.
      const settings = program.startsWith("opencode") ? { default_model: undefined } : {};
      const worktree = await promptTask(box, program, model, {
        prompt: AWKWARD_PROMPT,
        files,
        settings,
        flags: ["--no-analyst"],
      });
      await linkGeneratedFiles(box, program);

      const { status, plan, record } = await runAnalyst(box, worktree);

      assert.deepEqual({ status, plan: plan?.trim() }, { status: "succeeded", plan: "The write-up." }, record.error);
      const [first, last] = [model.requests[0], model.requests.at(-1)];
      // OpenCode 2 lists this one whatever the rules say, and refuses it.
      // Codex can be made to drop only its shell; the guard refuses the rest.
      if (isCodex(program)) assert.doesNotMatch(JSON.stringify(last.tools), /exec_command/);
      else assert.deepEqual(last.tools.filter((tool) => tool !== "skill"), []);
      assert.match(last.system, /You are PABLO's task analyst/);
      // OpenCode 2 itself refuses the calls of the last step.
      assert.equal(
        last.results.filter((result) => result.includes("Start")).length,
        BUDGET - +(program === "opencode2"),
      );
      assert.ok(first.prompt.includes(AWKWARD_PROMPT), first.prompt);
      assert.ok(!JSON.stringify(first.body).includes(files["README.md"]));

      const replies = last.turn + 1;
      const { input, output, cacheRead } = TOKENS_PER_REPLY;
      const usage = { input: replies * input, output: replies * output, cache_read: replies * cacheRead };
      assert.deepEqual(record.usage, { ...usage, reasoning: 0, cache_write: 0 });
      assert.equal(record.cost > 0, program !== "copilot" && !isCodex(program), "Copilot and Codex report no cost");
      assert.match(record.models.join(), MODELS[program.replace(/\d$/, "")]);
    },
  );

  Deno.test(
    `on ${program} an API error, an empty answer and a crash each show as failed`,
    needsRuntime(program),
    async () => {
      await using model = new ScriptedModel();
      await using box = new Sandbox();
      const worktree = await promptTask(box, program, model, { flags: ["--no-analyst"] });
      const pidFile = join(box.root, "pid");
      wrapProgram(box, program, `echo $$ > ${pidFile}; exec "$real" "$@"`);
      const crash = () => {
        Deno.kill(Number(Deno.readTextFileSync(pidFile)), "SIGKILL");
        return { hang: true };
      };
      const endings = [
        [{ httpError: 400, message: "Your quota is used up" }, /Your quota is used up/],
        [{ answer: "" }, /without an answer/],
        [crash, /exited with code 137/],
      ];

      for (const [ending, cause] of endings) {
        model.script = [{ shell: "git log" }, ending];
        const { code, status, plan, error } = await runAnalyst(box, worktree);
        assert.deepEqual({ code, status, plan }, { code: 1, status: "failed", plan: null }, error);
        assert.match(error, cause);
      }
    },
  );
}

// These two ask the model for the rest, and then report only that. OpenCode ends there, which is a failure.
for (const program of ["claude", "copilot"]) {
  Deno.test(
    `on ${program} an answer that reaches the output limit is kept whole, or has failed`,
    needsRuntime(program),
    async () => {
      const pieces = [{ answer: "1. Fir", cutOff: true }, { answer: "st. 2. Second." }];
      await using model = new ScriptedModel(() => pieces.shift() ?? { answer: "And", cutOff: true });
      await using box = new Sandbox();
      const worktree = await promptTask(box, program, model);
      assert.equal((await planOf(box, worktree)).plan, "1. First. 2. Second.\n");

      const { status, error } = await runAnalyst(box, worktree);
      assert.equal(status, "failed");
      assert.match(error, /output (limit|token maximum)/);
    },
  );
}

for (const program of REAL_RUNTIMES.filter((name) => name !== "codex-code")) {
  Deno.test(
    `on ${program} a reply that a content filter cut short is no whole plan`,
    needsRuntime(program),
    async () => {
      const template = Deno.readTextFileSync(inCheckout("templates/agents/task-analyst.md.hbs"));
      const answer = missingSections(template, "").map((title) => `## ${title}\nSome text.`).join("\n");
      await using model = new ScriptedModel({ answer, isFiltered: true });
      await using box = new Sandbox();
      const worktree = await promptTask(box, program, model);

      const { status, missing_sections, error } = await planOf(box, worktree);
      if (program !== "copilot") {
        return assert.match(`${status}: ${error}`, /^failed: .*(safeguards|blocked|content_filter)/);
      }
      assert.deepEqual([status, missing_sections], ["succeeded", ["its end"]]);
      model.script = [{ answer }];
      assert.deepEqual((await runAnalyst(box, worktree)).missing_sections, []);
    },
  );
}
