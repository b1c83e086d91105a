import assert from "node:assert/strict";
import { builtInAgentSet } from "../../src/compiler/built_in_agent_set.ts";
import { ANALYST_NAMES, RESOLVER } from "../../src/domain/agent_name.ts";
import { TRACKER_NAMES } from "../../src/domain/tracker_name.ts";
import { assertAllowed, assertDenied } from "../policy/profiles.ts";
import { readJson } from "./native/native_agent.ts";
import { EMITTERS, MODELS } from "./native/translate.ts";

const LEASED_PUSH = "git push --force-with-lease --force-if-includes origin";

/** Both layers, as the runtime's generated files hold them: the guard's rules, and the runtime's own beneath. */
function assertVerdicts(runtime, agent, { allowed, denied }) {
  const files = EMITTERS[runtime].emit(builtInAgentSet(TRACKER_NAMES));
  const { rules } = readJson(files, `policies/pablo-${agent}.json`);
  assertAllowed(rules, [allowed]);
  assertDenied(rules, denied);

  const native = MODELS[runtime].launched(files, `pablo-${agent}`);
  assert.ok(native.guarded);
  assert.equal(native.outcome("shell", allowed), "needs approval");
  for (const command of denied) assert.match(native.outcome("shell", command), /^(blocked|needs approval)$/, command);
}

for (const runtime of Object.keys(MODELS)) {
  Deno.test(`${runtime}: each analyst's generated rules see past an option before git's subcommand`, () => {
    const denied = ["git -C . push", "git -c a=b commit", "git reset --hard", "git clean -fd"];
    for (const analyst of ANALYST_NAMES) assertVerdicts(runtime, analyst, { allowed: "git log -5", denied });
  });

  Deno.test(`${runtime}: the resolver's generated rules leave it no forced push to fall back on`, () => {
    assertVerdicts(runtime, RESOLVER, {
      allowed: `${LEASED_PUSH} shop-12`,
      denied: [
        "git push --force origin shop-12",
        "git push -f origin shop-12",
        "git push origin +shop-12",
        `${LEASED_PUSH} +shop-12`,
      ],
    });
  });
}
