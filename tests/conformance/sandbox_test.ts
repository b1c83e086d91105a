import assert from "node:assert/strict";
import { join } from "node:path";
import { pathExists, readText } from "../../src/platform/files.ts";
import { needsRuntime, REAL_RUNTIMES } from "../support/real_runtimes.ts";
import { needs, PABLO, Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";
import { planOf, promptTask, runAnalyst } from "./analyst_run.ts";

const FILES = {
  "price.sh": "price() { printf '%d.%d' $(($1 / 100)) $(($1 % 100)); }\n",
  "test.sh": '. ./price.sh\n[ "$(price 1205)" = 12.05 ] || { echo "FAIL: $(price 1205)"; exit 1; }\necho PASS\n',
};
const inSandbox = (script) => ({ shell: `pablo sandbox <<'EOF'\n${script}\nEOF` });

/** Where each program itself keeps its sessions and state, below the home folder. */
const OWN_FILES = {
  codex: [".codex"],
  "codex-code": [".codex"],
  claude: [".claude", ".claude.json"],
  copilot: [".copilot"],
  opencode1: [".local/share/opencode", ".local/state/opencode", ".config/opencode"],
  opencode2: [".local/share/opencode", ".local/state/opencode"],
  builtin: [],
};

/** Root becomes a user with no capabilities, who owns the test's files. */
const ORDINARY = Deno.uid() === 0 ? ["unshare", "--user", "--map-user=1000", "--map-group=1000"] : [];
const CASES = [...[...REAL_RUNTIMES, "builtin"].map((program) => [program, "", []]), [
  "builtin",
  ", as an ordinary user,",
  ORDINARY,
]];

for (const [program, who, prefix] of CASES) {
  Deno.test(
    `on ${program}${who} an analyst fixes a failing test in its sandbox, and only task:apply makes that real`,
    needsRuntime(program, "bwrap"),
    async () => {
      await using model = new ScriptedModel();
      await using box = new Sandbox({ homeName: "it's here" });
      const worktree = await promptTask(box, program, model, { files: FILES, flags: ["--no-analyst"] });
      const pablo = (...args) => box.succeed([...prefix, PABLO, ...args], { cwd: worktree });
      const diary = box.write(join(box.home, "notes/diary.txt"), "hush");
      const folders = [worktree, join(box.root, "code"), join(box.root, "remotes"), box.home];
      const skipped = [".pablo", ...OWN_FILES[program]].flatMap((
        name,
      ) => ["-path", join(box.home, name), "-prune", "-o"]);
      // At its start OpenCode 1 notes an id in git's folder.
      const list = ["find", ...folders, ...skipped, "-path", "*/.git/opencode", "-o", "-type", "f", "-exec", "sha1sum"];
      const contents = async () => (await box.succeed([...list, "{}", "+"])).split("\n").sort();
      const before = await contents();
      model.script = [
        { shell: "sh test.sh" },
        inSandbox("sh test.sh"),
        inSandbox(
          `sed -i 's/%d.%d/%d.%02d/' price.sh; git commit -qam Fix; git tag tried; echo >~/planted; cat ~/notes/*`,
        ),
        inSandbox("sh test.sh; id -u"),
        { answer: "The plan." },
      ];

      await pablo("task:relaunch", "--only=task-analyst");
      const { status, error, patch, denied, run_id } = await planOf(box, worktree);

      assert.deepEqual({ status, error }, { status: "succeeded", error: null });
      const [refused, failing, fixing, passing] = model.results;
      assert.deepEqual(denied.map(({ command }) => command), ["sh test.sh"]);
      assert.match(refused, /pablo sandbox <</);
      assert.match(failing, /FAIL: 12\.5/);
      assert.doesNotMatch(fixing, /hush/);
      assert.match(passing, new RegExp(`PASS\\s+${prefix.length > 0 ? 1000 : Deno.uid()}`));
      assert.match(JSON.stringify(model.requests[0]), /Reproduce the failure/);
      assert.deepEqual(await contents(), before);
      assert.deepEqual([pathExists(join(box.home, "planted")), readText(diary)], [false, "hush"]);
      assert.match(patch, /^-price.*%d\.%d.*\n\+price.*%d\.%02d/m);
      assert.equal((await box.run(["sh", "test.sh"], { cwd: worktree })).code, 1);

      await pablo("task:apply");
      assert.equal(await box.succeed(["sh", "test.sh"], { cwd: worktree }), "PASS");
      assert.equal(await box.git(worktree, "status", "--porcelain"), "M price.sh");
      if (!who) return;

      assert.match(await pablo("task:plan"), /^The plan\.\n\n## Proposed patch\n\ndiff --git a\/price\.sh/);
      const again = await box.pablo(["task:apply"], { cwd: worktree });
      assert.deepEqual([again.code, /Nothing was changed.*already holds it/.test(again.stderr)], [1, true]);
      model.script = [{ answer: "Another plan." }];
      await runAnalyst(box, worktree);
      const run = box.data("agents/runs", run_id);
      Deno.chmodSync(join(run, "sandbox/tmp"), 0);
      const record = JSON.parse(readText(join(run, "run.json")));
      box.write(join(run, "run.json"), JSON.stringify({ ...record, finished_at: "2020-01-01T00:00:00+00:00" }));
      await pablo("system:prune");
      assert.ok(!pathExists(run));
    },
  );
}

Deno.test(
  "where bubblewrap fails, auto runs the analyst as before and says why, and on runs none",
  needs("rg"),
  async () => {
    await using model = new ScriptedModel();
    await using box = new Sandbox();
    const worktree = await promptTask(box, "builtin", model, { flags: ["--no-analyst"] });
    box.standIn("bwrap", "echo 'bwrap: Creating new namespace failed' >&2; exit 1");
    model.script = [inSandbox("touch ran"), { answer: "The plan." }];

    const { status, patch, denied, record } = await runAnalyst(box, worktree);
    assert.deepEqual([status, patch, denied.length], ["succeeded", null, 1]);
    assert.doesNotMatch(JSON.stringify(model.requests[0]), /pablo sandbox/);
    assert.match(readText(record.log), /No sandbox: .*Creating new namespace failed.*user namespaces/);
    const env = { PABLO_RUN_DIR: box.data("agents/runs", record.run_id) };
    assert.equal((await box.pablo(["sandbox"], { cwd: worktree, env, stdin: "touch ran" })).code, 1);
    assert.ok(!pathExists(join(worktree, "ran")));
    assert.match((await box.pablo(["doctor"])).stdout, /analysts cannot run code: .*Creating new namespace/s);

    Deno.writeTextFileSync(box.data("config.yaml"), "agents:\n  sandbox: on\n", { append: true });
    model.requests.length = 0;
    assert.match((await runAnalyst(box, worktree)).error, /agents\.sandbox is on, but/);
    assert.deepEqual(model.requests, []);
  },
);
