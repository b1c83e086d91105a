import assert from "node:assert/strict";
import { join } from "node:path";
import { withRepositoryInstructions } from "../../src/domain/agent_prompt.ts";
import { Sandbox } from "../support/sandbox.ts";

const AGENT = { name: "task-analyst", description: "Plans", prompt: "Plan it.", steps: null, rules: [] };

Deno.test("both instruction files reach the prompt, and one linked to the other does so once", async () => {
  await using box = new Sandbox();
  box.write(join(box.root, "both/AGENTS.md"), "\uFEFFUse tabs.\r\n");
  box.write(join(box.root, "both/CLAUDE.md"), "Test first.");
  assert.match(withRepositoryInstructions(AGENT, join(box.root, "both")).prompt, /\nUse tabs\.\n[^]*Test first\.$/);

  box.write(join(box.root, "linked/AGENTS.md"), "Use tabs.");
  Deno.symlinkSync("AGENTS.md", join(box.root, "linked/CLAUDE.md"));
  assert.equal(withRepositoryInstructions(AGENT, join(box.root, "linked")).prompt.split("Use tabs.").length, 2);
});

Deno.test("an instruction file that links out of the worktree, or to a secret in it, is left out", async () => {
  await using box = new Sandbox();
  box.write(join(box.root, "shop/.env"), "KEY=secret");
  Deno.symlinkSync(".env", join(box.root, "shop/AGENTS.md"));
  Deno.symlinkSync(box.write(join(box.home, "diary.md"), "secret"), join(box.root, "shop/CLAUDE.md"));
  assert.deepEqual(withRepositoryInstructions(AGENT, join(box.root, "shop")), AGENT);
});

Deno.test("huge instruction files are cut, so that the agent still fits into one argument", async () => {
  await using box = new Sandbox();
  box.write(join(box.root, "AGENTS.md"), "規則\n".repeat(100_000));
  box.write(join(box.root, "CLAUDE.md"), "rule\n".repeat(100_000));
  const { prompt } = withRepositoryInstructions(AGENT, box.root);
  assert.match(prompt, /\[truncated: read AGENTS\.md[^]*\[truncated: read CLAUDE\.md/);
  assert.ok(new TextEncoder().encode(JSON.stringify(prompt)).length < 100_000);
});
