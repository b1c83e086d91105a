// The release workflow runs this file on each binary, through PABLO_TEST_EXECUTABLE. It needs only git and bash.
import assert from "node:assert/strict";
import { join } from "node:path";
import { SHELL_FUNCTION } from "../../src/install/shell_function.ts";
import { pathExists } from "../../src/platform/files.ts";
import { VERSION } from "../../src/platform/version.ts";
import { listSupervisedRuns } from "../../src/runs/run_store.ts";
import { installed, snapshot, useReadyTools } from "../support/installation.ts";
import { eventually, Sandbox } from "../support/sandbox.ts";

Deno.test("the executable installs itself, guards, starts a task, calls itself back and uninstalls", async () => {
  await using box = new Sandbox({ homeName: "smoke 100% home" });
  useReadyTools(box);
  box.env.XDG_CACHE_HOME = join(box.root, "cache");
  const pablo = (...args) => box.succeed([installed(box), ...args]);

  const output = await box.pabloOk(["system:install", "--backend", "headless", "--without-scheduler", "--verbose"]);
  assert.match(output, /✅ guard: approves "git status" and refuses "git push/);
  assert.equal(await pablo("--version"), `pablo ${VERSION}`);
  assert.equal(await pablo("internal:complete", "--", "completion", "z"), "zsh");
  // A compiled binary cannot start in a folder that is gone, so the shell function leaves it first.
  const inRemoved = `PATH="\${0%/*}:$PATH"\n${SHELL_FUNCTION}mkdir gone && cd gone && rmdir ../gone && pablo --version`;
  assert.equal(await box.succeed(["bash", "-c", inRemoved, installed(box)], { cwd: box.root }), `pablo ${VERSION}`);

  const script = box.write(join(box.root, "startup.sh"), 'echo started > "$TMPDIR/startup"\n', 0o755);
  box.writeProject(await box.createRepository(), { startup_script: script });
  await pablo("task:start", "Round the totals", "--project", "shop", "--no-analyst");
  const [task] = JSON.parse(await pablo("task:list", "--format=json")).tasks;
  assert.ok(pathExists(join(box.data("worktrees/shop", task.branch), "README.md")));
  await eventually("the startup script", () => pathExists(join(box.env.TMPDIR, "startup")));
  await eventually("its supervisor to end", () => listSupervisedRuns(box.host()).length === 0);

  await pablo("system:uninstall");
  assert.deepEqual(snapshot(box.home, { except: [".pablo", "Library"] }), {});
});
