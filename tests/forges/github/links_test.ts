import assert from "node:assert/strict";
import { parseLink } from "../../../src/forges/github/links.ts";
import { sameRepository } from "../../../src/forges/pull_request.ts";

const SHOP = { host: "github.com", owner: "acme", name: "shop" };
const parse = (link) => parseLink(new URL(link));

Deno.test("parseLink reads links as a browser shows them", () => {
  assert.deepEqual(parse("https://www.github.com/acme/shop/issues/45#issuecomment-1"), {
    repository: SHOP,
    kind: "issue",
    number: 45,
  });
  assert.deepEqual(parse("https://Git.Example/acme/shop/pull/7/files?w=1"), {
    repository: { ...SHOP, host: "git.example" },
    kind: "pull",
    number: 7,
  });
});

Deno.test("parseLink gives null for other pages", () => {
  for (
    const path of ["acme/shop", "acme/shop/issues", "acme/shop/issues/4x", "acme/shop/pull/new/x", "a/b/c/issues/1"]
  ) {
    assert.equal(parse(`https://github.com/${path}`), null, path);
  }
});

Deno.test("sameRepository is blind to case, but not to the host", () => {
  assert.ok(sameRepository(SHOP, { host: "GitHub.com", owner: "ACME", name: "Shop" }));
  assert.ok(!sameRepository(SHOP, { ...SHOP, host: "git.example" }));
});
