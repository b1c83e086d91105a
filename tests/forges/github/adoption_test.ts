import assert from "node:assert/strict";
import { choosePullRequest } from "../../../src/forges/github/adoption.ts";

const TASK = { viewer: "Author", createdAt: "2026-03-02T09:00:00+00:00", prNumber: null };
const BEFORE = "2026-03-02T08:59:59Z";
const AFTER = "2026-03-02T09:00:01Z";

const open = (number) => ({
  number,
  state: "OPEN",
  closedAt: null,
  isCrossRepository: false,
  headRepositoryOwner: null,
});
const merged = (number, closedAt) => ({ ...open(number), state: "MERGED", closedAt });
const forked = (pull, login) => ({ ...pull, isCrossRepository: true, headRepositoryOwner: login && { login } });

Deno.test("choosePullRequest prefers an open one, then the newest", () => {
  assert.equal(choosePullRequest([merged(3, AFTER), open(2), open(1)], TASK), 2);
  assert.equal(choosePullRequest([merged(1, AFTER), merged(3, AFTER)], TASK), 3);
});

Deno.test("choosePullRequest passes over strangers' forks and earlier uses of the branch name", () => {
  const others = [forked(open(4), "stranger"), forked(open(3), null), merged(2, BEFORE)];
  assert.equal(choosePullRequest(others, TASK), null);
  assert.equal(choosePullRequest([...others, forked(open(1), "author")], TASK), 1);
});

Deno.test("choosePullRequest keeps the pinned one until a better one exists", () => {
  const pinned = { ...TASK, prNumber: 5 };
  const closed = forked({ ...merged(5, AFTER), state: "CLOSED" }, "stranger");
  assert.equal(choosePullRequest([], pinned), 5);
  assert.equal(choosePullRequest([closed, merged(2, AFTER)], pinned), 5);
  assert.equal(choosePullRequest([closed, open(2)], pinned), 2);
});
