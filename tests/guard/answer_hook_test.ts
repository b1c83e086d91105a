import assert from "node:assert/strict";
import { join } from "node:path";
import { generateAgents } from "../../src/compiler/generate.ts";
import { answerHook } from "../../src/guard/answer_hook.ts";
import { armGuard, readRefusals } from "../../src/runtimes/shared/run_guard.ts";
import { sessionRequest } from "../runtimes/session_request.ts";
import { Sandbox } from "../support/sandbox.ts";

const PAYLOADS = {
  "claude-code": (tool, input, cwd) => ({ tool_name: tool, tool_input: input, cwd }),
  "copilot": (tool, input, cwd) => ({ toolName: tool, toolArgs: input, cwd }),
  "opencode": (tool, input, cwd) => ({ tool, input, cwd }),
};

function isApproval(output) {
  const answer = JSON.parse(output);
  return answer.allowed ?? (answer.hookSpecificOutput ?? answer).permissionDecision === "allow";
}

/** A run of the agent, and a function that puts one tool call to its guard. */
async function guardedRun(box, agent) {
  const request = await sessionRequest(box, agent);
  const host = box.host({ env: { ...box.env, ...armGuard(box.host(), request) } });
  const answer = (runtime, payload) => answerHook(host, [runtime, `pablo-${agent}`], () => Promise.resolve(payload));
  const allows = async (runtime, tool, input, extra = {}) =>
    isApproval(
      await answer(runtime, JSON.stringify({ ...PAYLOADS[runtime](tool, input, request.worktree), ...extra })),
    );
  return { ...request, answer, allows };
}

const patchOf = (...headers) => `*** Begin Patch\n${headers.join("\n")}\n+text\n*** End Patch`;

const READING_TOOLS = [
  ["claude-code", "Read", (path) => ({ file_path: path })],
  ["claude-code", "Grep", (path) => ({ pattern: "x", path })],
  ["claude-code", "Grep", (path) => ({ pattern: "x", glob: path })],
  ["claude-code", "Glob", (path) => ({ pattern: "*", path })],
  ["claude-code", "Glob", (path) => ({ pattern: `${path}/**/*.ts` })],
  ["copilot", "view", (path) => ({ path })],
  ["copilot", "view", (path) => JSON.stringify({ path })],
  ["copilot", "grep", (path) => ({ pattern: "x", paths: [".", path] })],
  ["copilot", "rg", (path) => ({ pattern: "x", paths: path })],
  ["copilot", "glob", (path) => ({ pattern: "*", path })],
  ["opencode", "read", (path) => ({ filePath: path })],
  ["opencode", "read", (path) => ({ path })],
  ["opencode", "grep", (path) => ({ pattern: "x", path })],
  ["opencode", "glob", (path) => ({ pattern: "*", path })],
  ["opencode", "bash", (path) => ({ command: "ls", workdir: path })],
  ["opencode", "shell", (path) => ({ command: "ls # what is here", workdir: path })],
];

const EDITING_TOOLS = [
  ["claude-code", "Edit", (path) => ({ file_path: path })],
  ["claude-code", "Write", (path) => ({ file_path: path })],
  ["claude-code", "NotebookEdit", (path) => ({ notebook_path: path })],
  ["copilot", "create", (path) => ({ path })],
  ["copilot", "edit", (path) => ({ path })],
  ["copilot", "apply_patch", (path) => patchOf("*** Add File: new.txt", `*** Delete File: ${path}`)],
  ["copilot", "apply_patch", (path) => ({ input: patchOf(`*** Add File: ${path}`) })],
  ["opencode", "edit", (path) => ({ filePath: path })],
  ["opencode", "write", (path) => ({ path })],
  ["opencode", "apply_patch", (path) => ({ patchText: patchOf("*** Update File: a.txt", `*** Move to: ${path}`) })],
];

async function assertHeldToWorktree(box, run, tools) {
  Deno.mkdirSync(join(run.worktree, "src"));
  Deno.symlinkSync(box.home, join(run.worktree, "link"));
  for (const [runtime, tool, inputFor] of tools) {
    for (const path of ["src", join(run.worktree, "src")]) {
      assert.ok(await run.allows(runtime, tool, inputFor(path)), `${runtime} ${tool} ${path}`);
    }
    for (const path of [join(box.home, "notes"), "../other", "~/notes", "link/notes"]) {
      assert.ok(!await run.allows(runtime, tool, inputFor(path)), `${runtime} ${tool} ${path}`);
    }
  }
}

Deno.test("every tool that reads a path is held to the worktree", async () => {
  await using box = new Sandbox();
  await assertHeldToWorktree(box, await guardedRun(box, "task-analyst"), READING_TOOLS);
});

Deno.test("every tool that edits is held to the resolver's worktree, and refused to an analyst", async () => {
  await using box = new Sandbox();
  await assertHeldToWorktree(box, await guardedRun(box, "rebase-conflict-resolver"), EDITING_TOOLS);
  await using other = new Sandbox();
  const analyst = await guardedRun(other, "task-analyst");
  for (const [runtime, tool, inputFor] of EDITING_TOOLS) {
    assert.ok(!await analyst.allows(runtime, tool, inputFor("README.md")), `${runtime} ${tool}`);
  }
});

Deno.test("a runtime's saved tool output is readable, and what lies beside it is not", async () => {
  await using box = new Sandbox();
  const { allows, runDir } = await guardedRun(box, "task-analyst");
  const project = join(box.home, ".claude/projects/shop");
  const session = { transcript_path: join(project, "one.jsonl"), session_id: "one" };
  assert.ok(await allows("claude-code", "Read", { file_path: join(project, "one/tool-results/a.txt") }, session));
  assert.ok(!await allows("claude-code", "Read", { file_path: join(project, "two.jsonl") }, session));
  assert.ok(await allows("copilot", "view", { path: join(runDir, "tmp/output.txt") }));
  assert.ok(!await allows("copilot", "view", { path: join(box.env.TMPDIR, "output.txt") }));
  assert.ok(await allows("opencode", "read", { path: join(box.home, ".local/share/opencode/shell/a.out") }));
  assert.ok(!await allows("opencode", "read", { path: join(box.home, ".local/share/opencode/auth.json") }));
});

Deno.test("sub-agents, unknown tools and payloads that make no sense are refused", async () => {
  await using box = new Sandbox();
  const { allows, answer } = await guardedRun(box, "rebase-conflict-resolver");
  for (const [runtime, shell] of [["claude-code", "Bash"], ["copilot", "bash"], ["opencode", "shell"]]) {
    assert.ok(await allows(runtime, shell, { command: "git status" }));
    for (const tool of ["Agent", "task", "subagent", "mcp__github__merge", "constructor"]) {
      assert.ok(!await allows(runtime, tool, { command: "git status" }), `${runtime} ${tool}`);
    }
    for (const input of [{}, { command: ["git", "status"] }, null, 7]) assert.ok(!await allows(runtime, shell, input));
    for (const payload of ["", "{", "null", "[]", "{}"]) assert.ok(!isApproval(await answer(runtime, payload)));
  }
  assert.ok(!await allows("opencode", "apply_patch", { patchText: "no header" }));
  assert.ok(!await allows("copilot", "grep", { pattern: "x", paths: [{}] }));
});

Deno.test("refusals are recorded on the run, with their reason", async () => {
  await using box = new Sandbox();
  const { allows, runDir } = await guardedRun(box, "task-analyst");
  await allows("claude-code", "Bash", { command: "git log" });
  await allows("claude-code", "Bash", { command: "git push" });
  await allows("copilot", "sql", {});
  const refusals = readRefusals(runDir);
  assert.deepEqual(refusals.map(({ command }) => command), ["git push", "sql"]);
  assert.match(refusals[0].reason, /git push/);
});

Deno.test("a damaged policy refuses everything", async () => {
  await using box = new Sandbox();
  const { allows, runDir } = await guardedRun(box, "task-analyst");
  await generateAgents(box.host(), { runtimes: ["claude-code"] });
  box.write(join(runDir, "policy.json"), '{"agent": "pablo-task');
  assert.ok(!await allows("claude-code", "Bash", { command: "git log" }));
  assert.match(readRefusals(runDir)[0].reason, /policy\.json" is missing or damaged/);
});

Deno.test("an agent picked by hand is judged by its generated policy", async () => {
  await using box = new Sandbox();
  const { path } = await box.createRepository();
  const ask = (agent, command) => {
    const payload = JSON.stringify(PAYLOADS.opencode("bash", { command }, path));
    return answerHook(box.host(), ["opencode", agent], () => Promise.resolve(payload));
  };
  assert.match(await ask("pablo-ci-analyst", "git log"), /"allowed":false.*pablo system:generate-agents/);
  await generateAgents(box.host(), { runtimes: ["opencode"] });
  assert.ok(isApproval(await ask("pablo-ci-analyst", "git log")));
  assert.ok(!isApproval(await ask("pablo-ci-analyst", "git add README.md")));
  assert.ok(isApproval(await ask("pablo-commit-and-pr", "git add README.md")));
});

Deno.test("the guard's entry loads no heavy library", () => {
  const seen = new Set();
  const libraries = new Set();
  const visit = (url) => {
    if (seen.has(url.href) || !seen.add(url.href)) return;
    for (const [, name] of Deno.readTextFileSync(url).matchAll(/^(?:import|export) (?!type )[^;=]*?from "(.+?)"/gm)) {
      if (name.startsWith(".")) visit(new URL(name, url));
      else if (!name.startsWith("node:")) libraries.add(name);
    }
  };
  const hooks = ["claude_code", "copilot", "opencode"].map((folder) => `runtimes/${folder}/hook.ts`);
  for (const file of ["main.ts", "guard/answer_hook.ts", ...hooks]) {
    visit(new URL(`../../src/${file}`, import.meta.url));
  }
  assert.deepEqual([...libraries], ["unbash"]);
});
