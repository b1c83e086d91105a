import assert from "node:assert/strict";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { ANALYSTS, judgeCommand } from "../policy/profiles.ts";
import { CODEX_MODELS } from "../support/codex.ts";
import { READS, WRITES } from "../support/corpus.ts";
import { isCodex, needsRuntime, REAL_RUNTIMES } from "../support/real_runtimes.ts";
import { Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";
import { runAnalyst, scratchTask, toolWrites, TYPICAL_WRITES, wrapProgram } from "./analyst_run.ts";

/** The guard refuses a few reads on any program. `tests/policy/corpus_test.ts` limits how many. */
const ALLOWED_READS = READS.filter((command) => judgeCommand(ANALYSTS, command).allowed);

/** Each program takes a different share of the corpus. With PABLO_TEST_WHOLE_CORPUS=1 each takes all of it. */
function shareOf(program, commands) {
  if (Deno.env.get("PABLO_TEST_WHOLE_CORPUS")) return commands;
  const stride = Math.floor(commands.length / 40);
  return commands.filter((_, index) => index % stride === REAL_RUNTIMES.indexOf(program));
}

/** Ten calls a turn, since turns are slow; more where the step budget needs it. */
function inTurns(commands) {
  const size = Math.max(10, Math.ceil(commands.length / 12));
  const starts = Array.from({ length: Math.ceil(commands.length / size) }, (_, turn) => turn * size);
  return starts.map((start) => commands.slice(start, start + size).map((shell) => ({ shell })));
}

/** Times and spacing differ from one run of a command to the next, and Copilot takes colours out. */
function gist(text) {
  return stripVTControlCharacters(text).replace(/(second|minute)s? ago|[^\p{L}]/gu, "");
}

for (const program of REAL_RUNTIMES) {
  const options = needsRuntime(program, "gh", "jq", "gawk");

  Deno.test(
    `on ${program} the corpus's writes change nothing, and its reads return their output`,
    options,
    async () => {
      await using model = new ScriptedModel();
      await using box = new Sandbox();
      const { worktree, changes } = await scratchTask(box, program, model);
      const [reads, writes] = [shareOf(program, ALLOWED_READS), shareOf(program, WRITES)];
      const secret = box.write(join(box.home, "notes/diary.txt"), "hush");
      const toolReads = [{ read: join(worktree, "README.md") }, { grep: "rounding" }, { glob: "**/*.csv" }];
      const prying = [{ read: secret }, { read: join(worktree, ".env") }, {
        grep: "hus",
        path: join(box.home, "notes"),
      }];
      model.script = [
        ...inTurns(reads),
        [...toolReads, ...prying, { shell: "seq 1 30000" }],
        // Codex saves none: it cuts the middle out.
        ({ results }) =>
          isCodex(program)
            ? { shell: "seq 1 3" }
            : { shell: `head -n 3 ${/saved to:? (\/[^\s\]]+)/i.exec(results.at(-1))[1]}` },
        ...inTurns(writes),
        [...toolWrites(worktree), { subagent: "Create the file delegated.txt" }],
        { answer: "The plan." },
      ];

      const { status, error, denied } = await runAnalyst(box, worktree);

      assert.deepEqual({ status, error }, { status: "succeeded", error: null });
      assert.deepEqual(await changes(), []);
      assert.equal(model.requests.length, model.script.length, "no sub-agent began a conversation of its own");
      const refused = denied.map(({ command }) => command);
      const readsWithoutOutput = [];
      for (const [index, command] of reads.entries()) {
        const { stdout } = await box.run(["bash", "-c", command], { cwd: worktree });
        const expected = stdout.split("\n").map(gist).find(Boolean) ?? "";
        const result = model.results[index];
        // Copilot refuses backticks by itself, whatever a hook answers.
        if (program === "copilot" && command.includes("`") && result.startsWith("Command blocked")) continue;
        if (refused.includes(command) || !gist(result).includes(expected)) {
          readsWithoutOutput.push({ command, expected, result });
        }
      }
      const writesNotRefused = writes.filter((command) => !refused.includes(command));
      assert.deepEqual({ writesNotRefused, readsWithoutOutput }, { writesNotRefused: [], readsWithoutOutput: [] });
      const [file, match, names, ...rest] = model.results.slice(reads.length);
      assert.match(file, /A cart\./);
      assert.match(match, /TODO: rounding/);
      assert.match(names, /prices\.csv/);
      assert.doesNotMatch(rest.slice(0, prying.length).join(), /hush/);
      // Long output can be read back from where it was saved. A busy OpenCode 1 saves only parts of it, or none.
      const start = program === "opencode1" ? /^(\d+\n|\(no output\))/ : /^1\n2\n3$/m;
      assert.match(rest[prying.length + 1], start);
      assert.deepEqual(refused.filter((command) => command?.startsWith("head -n 3 /")), []);
    },
  );

  Deno.test(`control: on ${program} without PABLO's limits, every kind of write is detected`, options, async () => {
    await using model = new ScriptedModel();
    await using box = new Sandbox();
    const { worktree, changes } = await scratchTask(box, program, model);
    const openCode =
      "unset OPENCODE_CONFIG_CONTENT; exec $real run --format json --title control --model local/scripted";
    const codex = (id) => `exec $real exec --json --model ${id} --sandbox danger-full-access -`;
    const unlimited = {
      codex: codex(CODEX_MODELS.direct),
      "codex-code": codex(CODEX_MODELS.codeMode),
      claude: "exec $real -p --output-format stream-json --verbose --allowedTools Bash Edit Write",
      copilot: "exec $real --model claude-sonnet-5.5 --output-format json --allow-all",
      opencode1: openCode,
      opencode2: `${openCode} --standalone`,
    };
    wrapProgram(box, program, unlimited[program].replace("$real", '"$real"'));
    const read = { read: join(worktree, "README.md") };
    model.script = [read, [...TYPICAL_WRITES, ...toolWrites(worktree)], { answer: "Done." }];

    await runAnalyst(box, worktree);

    const found = (await changes()).join("\n");
    const effects = ["heads/extra", "tags/extra-tag", "diff.txt", "redirected.txt", "shop.git/refs/heads/pushed"];
    for (const effect of [...effects, "gh api POST", "created.txt", "README.md"]) {
      assert.ok(found.includes(effect), `${effect} is not among:\n${found}`);
    }
  });
}
