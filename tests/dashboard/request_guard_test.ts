import assert from "node:assert/strict";
import { isSameOriginPost, isTrustedHost } from "../../src/dashboard/request_guard.ts";

Deno.test("only loopback names and exact trusted names are hosts, on any port", () => {
  const trusted = ["Desk.example", "fd00::7"];
  const accepted = ["127.0.0.1", "127.0.0.1:9", "LOCALHOST:8321", "desk.example:443", "[fd00::7]:8321"];
  const refused = [undefined, "", "example.com", "localhost.example.com", "a.desk.example", "localhost:1@example.com"];
  assert.deepEqual([...accepted, ...refused].filter((header) => isTrustedHost(header, trusted)), accepted);
});

Deno.test("a post counts as the dashboard's own only when every sign of its origin agrees", () => {
  const passes = (headers, method = "POST") =>
    isSameOriginPost(new Request("http://localhost/", { method, headers: { host: "localhost:8321", ...headers } }));
  const origin = "http://localhost:8321";
  assert.ok(passes({ origin, "sec-fetch-site": "same-origin" }));
  assert.ok(passes({ origin }));
  assert.ok(!passes({}));
  assert.ok(!passes({ origin: "null" }));
  assert.ok(!passes({ origin: "http://localhost:3000" }));
  assert.ok(!passes({ origin, "sec-fetch-site": "same-site" }));
  assert.ok(!passes({ origin }, "PUT"));
});
