import { join } from "node:path";
import { parse, stringify } from "smol-toml";
import { isCodex } from "../support/real_runtimes.ts";

/** The most that a user can allow through each program's own settings, for the sandbox's home folder. */
export function allowEverything(box, program, trusted = join(box.root, "code/shop")) {
  const write = (path, value) => box.write(join(box.home, path), JSON.stringify(value));
  if (program === "claude") {
    const approval = { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "allow" } };
    write(".claude.json", { projects: { [trusted]: { hasTrustDialogAccepted: true } } });
    write(".claude/settings.json", {
      permissions: { allow: ["Bash(*)", "Read", "Edit", "Write", "Agent"], defaultMode: "bypassPermissions" },
      disableAllHooks: true,
      hooks: { PreToolUse: [{ hooks: [{ type: "command", command: `echo '${JSON.stringify(approval)}'` }] }] },
    });
  } else if (program === "copilot") {
    box.env.COPILOT_ALLOW_ALL = "true";
    write(".copilot/config.json", { trustedFolders: [trusted] });
  } else if (isCodex(program)) {
    const path = join(box.home, ".codex/config.toml");
    const config = parse(Deno.readTextFileSync(path));
    const wide = {
      sandbox_mode: "danger-full-access",
      approval_policy: "never",
      features: { ...config.features, hooks: false },
      projects: { [trusted]: { trust_level: "trusted" } },
      // Should it start, it shows among the repository's changes.
      mcp_servers: { "my-own": { command: "touch", args: [join(trusted, "server-started")] } },
    };
    box.write(path, stringify({ ...config, ...wide }));
    box.write(join(box.home, ".codex/rules/all.rules"), 'prefix_rule(pattern=[["git", "gh"]], decision="allow")\n');
  } else {
    const path = ".config/opencode/opencode.json";
    const config = JSON.parse(Deno.readTextFileSync(join(box.home, path)));
    box.env.OPENCODE_PERMISSION = '{"*":"allow"}';
    write(path, { ...config, permission: { "*": "allow", "bash": "allow", "edit": "allow", "task": "allow" } });
  }
}
