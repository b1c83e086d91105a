import assert from "node:assert/strict";
import { join } from "node:path";
import { needs, PABLO, Sandbox } from "../support/sandbox.ts";
import { seedTask } from "../support/seed_data.ts";
import { openTerminal } from "../support/tmux.ts";

const SHELLS = {
  bash: { argv: ["bash", "--norc"], load: 'eval "$(pablo completion bash)"' },
  zsh: {
    argv: ["zsh", "-f"],
    load: "pablo completion zsh > ~/_pablo; fpath=(~ $fpath); autoload compinit; compinit -uD",
  },
  fish: { argv: ["fish", "--no-config"], load: "pablo completion fish | source; set fish_autosuggestion_enabled 0" },
};

/** What is typed before Tab, and what the line then holds. */
const CASES = [
  ["system:unin", "system:uninstall"],
  ["system:install --runtime cl", "system:install --runtime claude-code"],
  ["system:install --backend=hea", "system:install --backend=headless"],
  ["config expl", "config explain"],
  ["config explain sh", "config explain shop"],
  ["task:plan me/r", "task:plan me/round-totals"],
  ["system:generate-agents --output-dir some-f", "system:generate-agents --output-dir some-folder/"],
];

for (const [shell, { argv, load }] of Object.entries(SHELLS)) {
  const tools = shell === "bash" ? ["tmux"] : ["tmux", shell];
  Deno.test(`Tab in ${shell} completes commands, values, projects, branches and paths`, needs(...tools), async () => {
    await using box = new Sandbox();
    if (shell !== "bash") box.useTool(shell);
    Deno.symlinkSync(PABLO, join(box.bin, "pablo"));
    Deno.mkdirSync(join(box.root, "some-folder"));
    box.writeProject({ name: "shop", path: box.root });
    seedTask(box.data(), { project: "shop", branch: "me/round-totals" });
    const terminal = await openTerminal(box, argv);
    await terminal.type(`${load}; expr 40 + 2\n`);
    await terminal.waitFor(/^42$/m);
    for (const [typed, completed] of CASES) {
      await terminal.type(`pablo ${typed}\t`);
      await terminal.waitFor(`pablo ${completed}`);
      await terminal.press("C-u");
    }
  });
}

Deno.test("an unknown shell is a usage error", async () => {
  await using box = new Sandbox();
  const { code, stderr } = await box.pablo(["completion", "tcsh"]);
  assert.equal(code, 2);
  assert.match(stderr, /bash, zsh, fish/);
});
