import assert from "node:assert/strict";
import { GITLAB } from "../../../src/forges/gitlab/about.ts";
import { parseLink } from "../../../src/forges/gitlab/links.ts";

Deno.test("parseLink reads subgroups, ports, tabs and work items, and nothing of a group", () => {
  const read = (path) => parseLink(new URL(`https://git.test:8443/${path}`));
  const repository = { host: "git.test:8443", owner: "acme/web", name: "shop" };
  for (const tail of ["-/merge_requests/7", "-/merge_requests/7/diffs#note_1", "merge_requests/7"]) {
    assert.deepEqual(read(`acme/web/shop/${tail}`), { repository, kind: "pull", number: 7 }, tail);
  }
  for (const tail of ["-/issues/7", "-/work_items/7?show=1"]) {
    assert.deepEqual(read(`acme/web/shop/${tail}`), { repository, kind: "issue", number: 7 }, tail);
  }
  for (const path of ["groups/acme/web/-/work_items/7", "acme/-/issues/7", "acme/shop/-/merge_requests/new"]) {
    assert.equal(read(path), null, path);
  }
});

Deno.test("a merge request is opened by its link, which needs no login", () => {
  const url = "https://git.test:8443/acme/shop/-/merge_requests/7";
  assert.deepEqual(GITLAB.openCommand({ number: 7, url }).slice(1), [url]);
});
