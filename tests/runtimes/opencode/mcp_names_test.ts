import assert from "node:assert/strict";
import { judge } from "../../../src/policy/judge.ts";
import { hook } from "../../../src/runtimes/opencode/hook.ts";
import { rulesOf } from "../sources.ts";

Deno.test("a rule decides on an MCP server whose name holds an underscore", () => {
  const files = { realPath: (path) => path, list: () => [] };
  const scope = { cwd: "/shop", worktree: "/shop", readable: [], home: null, push: null, files };
  const rules = rulesOf("allow mcp my_db/*", "deny mcp my_db/drop_table");
  const allows = (tool) => judge(rules, hook.parse({ tool, input: {}, cwd: "/shop" }, {}).call, scope).allowed;
  assert.deepEqual(["my_db_list_tables", "my_db_drop_table", "my_mail_send"].map(allows), [true, false, false]);
});
