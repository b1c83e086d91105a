import assert from "node:assert/strict";
import { reviewAnchor, reviewVerdict } from "../../src/tasks/review_verdict.ts";
import { aPullRequest, at } from "../support/pull_request_facts.ts";

const approval = (fields?) => ({ state: "approved", ...fields });
const changes = (fields?) => ({ state: "changes-requested", ...fields });
const remark = (fields?) => ({ state: "commented", hasBody: true, ...fields });
const thread = (fields?) => ({ state: "commented", hasOpenThread: true, ...fields });
const bot = { author: "linter", isBot: true };
const STRICT = { comments_request_changes: true, bot_whitelist: ["Linter[bot]"] };

function verdictOf(reviews, settings = {}) {
  const pr = aPullRequest({
    readyAt: at(10),
    reviews: reviews.map((review, index) => ({
      id: `r${index}`,
      author: "reviewer",
      submittedAt: at(20 + index),
      ...review,
    })),
  });
  return reviewVerdict(pr, reviewAnchor({}, pr), { bot_whitelist: [], comments_request_changes: false, ...settings });
}

const CASES = [
  ["a review from before the pull request was ready does not count", [approval({ submittedAt: at(9) })], "none"],
  ["unless it is of the current head", [changes({ submittedAt: at(9), commitSha: "head" })], "changes"],
  [
    "one of another commit in the anchor's second does not",
    [approval({ submittedAt: at(10), commitSha: "old" })],
    "none",
  ],
  ["a dismissal does not bring an earlier verdict back", [approval(), { state: "dismissed" }], "none"],
  ["the author's own does not count", [thread({ author: "Author" })], "none"],
  ["a bot's does not count", [changes(bot)], "none"],
  ["unless the bot is listed", [changes(bot)], "changes", STRICT],
  ["a deleted account's counts", [changes({ author: null })], "changes"],
  ["a reviewer's last decision stands", [changes(), approval()], "approved"],
  ["a later remark does not erase a request", [changes(), remark()], "changes"],
  ["nor an approval", [approval(), remark()], "approved"],
  ["one request beats another's approval", [changes(), approval({ author: "other" })], "changes"],
  ["an unresolved thread asks for changes", [approval(), thread()], "changes"],
  ["until its opener approves", [thread(), approval()], "approved"],
  ["a remark alone moves nothing", [remark()], "none"],
  ["unless the project says so", [remark()], "changes", STRICT],
  ["and a bot's never does", [remark(bot)], "none", STRICT],
];

for (const [name, reviews, expected, settings] of CASES) {
  Deno.test(`reviewVerdict: ${name}`, () => assert.equal(verdictOf(reviews, settings).verdict, expected));
}

Deno.test("reviewVerdict names the standing reviews, and the first approval's time", () => {
  const reviews = [approval(), changes(), changes(), thread({ author: "other" }), remark({ author: "third" })];
  assert.deepEqual(verdictOf(reviews), { verdict: "changes", standing: ["r2", "r3"], approvedAt: at(20) });
});
