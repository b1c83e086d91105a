import assert from "node:assert/strict";
import { needsRuntime, useRuntime } from "../support/real_runtimes.ts";
import { Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";

const OPENCODE_RUN = ["opencode", "run", "--title=chat", "--model=local/scripted"];

const CHATS = {
  claude: ["claude", "-p"],
  copilot: ["copilot", "--model=claude-sonnet-5.5"],
  codex: ["codex", "exec", "--skip-git-repo-check"],
  opencode1: OPENCODE_RUN,
  opencode2: [...OPENCODE_RUN, "--standalone"],
};

for (const [program, chat] of Object.entries(CHATS)) {
  Deno.test(`${program} offers its model the skill that connect linked`, needsRuntime(program), async () => {
    await using model = new ScriptedModel({ answer: "Hello" });
    await using box = new Sandbox();
    await box.pabloOk(["connect", useRuntime(box, program, model).agent_runtime]);
    await box.succeed(chat, { stdin: "What needs me?" });
    // Codex lists a skill by its name and path alone.
    const listed = program === "codex" ? /pablo-task\/SKILL\.md/ : /pablo-task.*Start, list or close PABLO tasks/;
    assert.match(JSON.stringify(model.requests[0].body), listed);
  });
}
