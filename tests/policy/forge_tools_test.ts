import { loadCommands } from "../support/corpus.ts";
import { ANALYSTS, assertAllowed, assertDenied, COMMIT } from "./profiles.ts";

Deno.test("an analyst is allowed every read of glab and tea in the corpus, and no write", () => {
  assertAllowed(ANALYSTS, loadCommands("forge_reads"));
  assertDenied(ANALYSTS, loadCommands("forge_writes"));
});

Deno.test("glab and tea may not show a secret, open a browser or ask another server", () => {
  assertDenied(ANALYSTS, [
    "glab auth status --show-token",
    "glab config get token",
    "glab ci get --with-variables",
    "glab api projects/7",
    "glab api projects/7/variables",
    "glab api projects/7/pipelines/2/variables",
    "glab api projects/7/issues/../variables",
    "glab api projects/7/pipelines/2/%76ariables",
    "glab mr view 2 --web",
    "GITLAB_HOST=other.example glab mr list",
    "tea logins helper get",
    "tea api repos/a/b/actions/runners/registration-token",
    "tea api repos/a/b/issues/../actions/runners/registration-token",
    "tea api https://other.example/repos/a/b",
    "tea pulls list --debug",
  ]);
});

Deno.test("the ship command may open a request, and may not push, merge or mark it ready that way", () => {
  const create = "glab mr create --draft --yes -s shop-12 -b main -t Fix";
  assertAllowed(COMMIT, [
    `${create} -d "$(cat <<'BODY'\n- It's in /tmp\n/src/cart.ts changed\nBODY\n)"`,
    "tea pr create --head shop-12 --base main -t 'WIP: Fix' -d '- a list'",
  ]);
  assertDenied(COMMIT, [
    ...["--fill", "--push", "--auto-merge", "-d 'Done.\n/ready'"].map((more) => `${create} ${more}`),
    `${create} -d "$(cat <<'BODY'\nDone.\n/merge\nBODY\n)"`,
    "tea pulls create --agit --title Fix",
    "tea pulls merge 2",
  ]);
  assertDenied(ANALYSTS, [create, "tea pulls create --title Fix"]);
});
