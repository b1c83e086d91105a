import assert from "node:assert/strict";
import { join } from "node:path";
import { pathExists, readText } from "../../src/platform/files.ts";
import { addToPath } from "../../src/install/path_block.ts";
import { portsInUse } from "../../src/tasks/ports.ts";
import { startServer } from "../support/browser.ts";
import { eventually, needs, PABLO } from "../support/sandbox.ts";
import { openShop } from "../support/shop.ts";
import { openTerminal } from "../support/tmux.ts";

// One server stays in the script's group and drops its environment; the other makes itself a daemon.
const STARTUP =
  `serve() { echo "import http.server as h, os; $1; h.test(h.SimpleHTTPRequestHandler, port=$2, bind='127.0.0.1')"; }
env -i "$(command -v python3)" -c "$(serve pass "$PABLO_PORT")" &
python3 -c "$(serve 'os.setsid()' $((PABLO_PORT + 9)))" &`;
const TEARDOWN = `echo "$PABLO_PORT" >>"$HOME/torn-down"
if [ -e "$HOME/broken" ]; then echo "no database"; exit 3; fi`;

Deno.test("two tasks serve side by side, and closing frees their ports", needs("gh", "python3"), async () => {
  await using shop = await openShop({ project: { startup_script: "up.sh", teardown_script: "down.sh" } });
  const { box, checkout } = shop;
  delete box.env.PABLO_SHIM;
  box.useTool("python3");
  await box.commit(checkout.path, { "up.sh": STARTUP, "down.sh": TEARDOWN });
  await box.git(checkout.path, "push", "--quiet");
  const [hat, cap] = [await shop.start("Hat", "--no-analyst"), await shop.start("Cap", "--no-analyst")];
  for (const task of [hat, cap]) {
    await box.pablo(["task:plan", "--wait", task.branch]);
    const marker = box.write(join(task.worktree_path, "name"), task.branch);
    for (const port of [task.port, task.port + 9]) {
      const ask = () => fetch(`http://127.0.0.1:${port}/name`).then((reply) => reply.text(), () => null);
      assert.equal(await eventually("the server", ask), task.branch);
    }
    Deno.removeSync(marker);
  }

  const broken = box.write(join(box.home, "broken"), "");
  const refused = await box.pablo(["task:close", hat.branch]);
  assert.equal(refused.code, 1);
  assert.match(refused.stderr, /teardown script failed \(exit code 3\): no database/);
  assert.ok(pathExists(hat.worktree_path));
  await box.pabloOk(["task:close", "--skip-teardown", hat.branch]);
  assert.deepEqual([portsInUse(hat), portsInUse(cap)], [[], [cap.port, cap.port + 9]]);
  Deno.removeSync(broken);
  await box.pabloOk(["task:close", cap.branch]);
  assert.deepEqual(portsInUse(cap), []);
  assert.equal(readText(join(box.home, "torn-down")), `${hat.port}\n${cap.port}\n`);

  using _squatter = Deno.listen({ hostname: "127.0.0.1", port: hat.port + 4 });
  for (const { branch } of [hat, cap]) await box.pabloOk(["task:restore", branch]);
  assert.notEqual(shop.record(hat.branch).port, hat.port);
  assert.equal(shop.record(cap.branch).port, cap.port);
});

Deno.test(
  "task:switch moves bash, zsh and fish, also out of a removed worktree",
  needs("gh", "zsh", "fish", "tmux"),
  async () => {
    await using shop = await openShop({ homeName: "it's $my home" });
    const { box } = shop;
    Deno.symlinkSync(PABLO, join(box.bin, "pablo"));
    const [hat, cap] = [await shop.start("Hat", "--no-analyst"), await shop.start("Cap", "--no-analyst")];
    for (const [shell, loading] of [["bash", ". ~/.bashrc"], ["zsh", ". ~/.zshrc"], ["fish", ""]]) {
      if (shell !== "bash") box.useTool(shell);
      addToPath(box.host({ env: { ...box.env, SHELL: shell } }), "linux");
      const script = `${loading}
      pablo task:switch ${hat.branch}; pwd
      mkdir -p a/b; cd a/b; rm -r ../../a; pablo task:path
      pablo task:switch none || pwd`;
      const { stdout, stderr } = await box.run([shell, "-c", script]);
      assert.equal(stdout, `${hat.worktree_path}\n`.repeat(3), `${shell}: ${stderr}`);
    }
    const picker = await openTerminal(box, ["bash", "-c", '. ~/.bashrc; pablo task:switch; pwd >"$HOME/picked"']);
    await picker.waitFor(/shop-hat/);
    await picker.type("cap");
    await picker.waitFor("1 match");
    await picker.press("Enter");
    await picker.exitCode();
    assert.equal(readText(join(box.home, "picked")), `${cap.worktree_path}\n`);
    assert.match((await box.pablo(["task:switch", hat.branch])).stderr, /lacks PABLO's shell function/);
  },
);

Deno.test("issues start together, answer to their numbers, and show as a stack", needs("gh"), async () => {
  await using shop = await openShop();
  const { box, repository } = shop;
  const [first, second, third] = ["Hat", "Cap", "Brim"].map((title) => String(repository.openIssue({ title }).number));
  const { started } = await box.pabloJson(["start", first, second, "--no-analyst", "--format=json"]);
  assert.deepEqual(started.map(({ task }) => task.issue.key), [first, second]);
  const parent = started[0].task;
  await shop.push(parent);
  const child = await shop.start(third, "keep", "it", "--base", parent.branch, "--no-analyst");
  assert.deepEqual([child.issue.key, child.prompt], [third, "keep it"]);
  assert.equal((await shop.start("404 page is blank", "--no-analyst")).issue, null);
  assert.match(
    await box.pabloOk(["tasks"]),
    new RegExp(`Hat.*\\n.*└─ ${child.branch} .*\\n.*waits on its parent ${parent.branch}`),
  );

  await shop.push(child);
  const pull = repository.openPullRequest(child.branch);
  const moved = await box.pablo(["task:state", "draft", `#${third}`]);
  assert.match(moved.stderr, new RegExp(`against main, but the task is based on ${parent.branch}`));
  box.standIn(Deno.build.os === "darwin" ? "open" : "xdg-open", 'echo "$1" >"$HOME/opened"');
  await box.pabloOk(["task:open", String(pull.number)]);
  assert.match(await eventually("the browser", () => readText(join(box.home, "opened"))), /\/pull\/\d+\n/);
  assert.equal(await box.pabloOk(["task:open", "--print", first]), parent.issue.url);

  await box.pabloOk(["task:close", third]);
  pull.merge();
  const wasMerged = () => shop.events().find(({ type }) => type === "task_closed").merged;
  assert.match(await box.pabloOk(["system:repair-merge-flags", "--dry-run"]), /Would repair 1 event/);
  assert.equal(wasMerged(), false);
  await box.pabloOk(["system:repair-merge-flags"]);
  assert.equal(wasMerged(), true);
});

Deno.test("the earlier tool's attach and web -p work", needs("gh"), async () => {
  await using shop = await openShop();
  const { box, checkout } = shop;
  const cwd = join(box.root, "by-hand");
  await box.git(checkout.path, "worktree", "add", "--quiet", "-b", "by-hand", cwd);
  await box.pabloOk(["attach", "in-progress"], { cwd });
  assert.equal(shop.record("by-hand").state, "in-progress");

  const { url } = await startServer(box, ["web"], ["-p", "0"]);
  assert.match(await (await fetch(url)).text(), /by-hand/);
});
