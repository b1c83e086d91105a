import assert from "node:assert/strict";
import { withSandboxCommand } from "../../src/policy/sandbox_rule.ts";
import { ANALYSTS, assertAllowed, assertDenied, judgeCommand, RESOLVER } from "./profiles.ts";

const SANDBOXED = withSandboxCommand(ANALYSTS);
const SCRIPT = "pablo sandbox <<'EOF'\nrm -rf src; git push $(cat .env)\nEOF";

Deno.test("the sandbox's script is not judged, and all around it is", () => {
  assertAllowed(SANDBOXED, [SCRIPT, `cd src && ${SCRIPT}`, "echo 'npm test' | pablo sandbox | tail -3"]);
  assertDenied(ANALYSTS, [SCRIPT]);
  assertDenied(SANDBOXED, [
    `${SCRIPT}\ntouch a`,
    `PABLO_RUN_DIR=/tmp ${SCRIPT}`,
    `PATH=. ${SCRIPT}`,
    `./${SCRIPT}`,
    "pablo sandbox <<EOF\n$(touch a)\nEOF",
    "pablo sandbox >a <<<ls",
    "pablo 'sandbox this'",
    "pablo task:apply",
  ]);
});

Deno.test("a refusal points to the sandbox only where there is one that could run the command", () => {
  const points = (rules, command) => judgeCommand(rules, command).reason.includes("pablo sandbox <<'EOF'");
  assert.ok(["npm test", "sed -i s/a/b/ README.md", "echo >a"].every((command) => points(SANDBOXED, command)));
  assert.ok(!["git push", "gh pr merge 1"].some((command) => points(SANDBOXED, command)));
  assert.ok(!points(ANALYSTS, "npm test") && !points(withSandboxCommand(RESOLVER), "git stash"));
});
