import assert from "node:assert/strict";
import { judge } from "../../src/policy/judge.ts";
import { tableEntryFor } from "../../src/policy/programs/table.ts";
import { withAllowedCommands } from "../../src/policy/rule.ts";
import { ANALYSTS, assertAllowed, assertDenied, COMMIT, judgeCommand, RESOLVER, scopeWith } from "./profiles.ts";

const shell = (resource, effect = "allow") => ({ action: "shell", resource, effect });
const EDIT = { action: "edit", resource: "*", effect: "allow" };
const PUSH = "git push --force-with-lease --force-if-includes";

Deno.test("an option before git's subcommand does not hide it", () => {
  assertDenied(ANALYSTS, ["git -C . push", "git -c a=b commit", "git reset --hard", "git clean -fd"]);
  assertAllowed(ANALYSTS, ["git log -5", "git -C . log -5", "rtk git log -5", "rtk read README.md"]);
  assertDenied(ANALYSTS, ["rtk git push", "rtk proxy git push", "rtk test touch made", "rtk env", "./git log"]);
});

Deno.test("every command that a built-in profile allows has an entry in the table", () => {
  const allowed = [...ANALYSTS, ...RESOLVER, ...COMMIT].filter((r) => r.action === "shell" && r.effect === "allow");
  assert.deepEqual(allowed.filter(({ resource }) => !tableEntryFor(resource.split(" "))), []);
});

Deno.test("the resolver can resolve, continue and push its own branch with a lease", () => {
  assertAllowed(RESOLVER, [
    "git rebase origin/main",
    "git rebase --onto origin/main 1a2b3c4",
    "git rebase --onto origin/main 1a2b3c4 shop-12",
    "git merge --no-edit origin/main",
    "git checkout --theirs -- src/cart.ts && git add src/cart.ts",
    "git checkout origin/main -- src/price.ts",
    "git restore --ours src/cart.ts",
    "git rm src/price.ts",
    "git diff --name-only --diff-filter=U | xargs git add --",
    "GIT_EDITOR=true git rebase --continue",
    "git -c core.editor=true merge --continue",
    "git commit --no-edit",
    "git rebase --skip || git rebase --abort",
    "sed -i '/^<<<<<<</d' src/cart.ts",
    "git show :2:src/cart.ts > src/cart.ts",
    `${PUSH} origin shop-12`,
    `${PUSH} origin HEAD`,
    `${PUSH} origin HEAD:refs/heads/shop-12 2>&1 | tail -5`,
    "git push origin shop-12 --force-if-includes --force-with-lease=shop-12",
  ]);
});

Deno.test("the resolver can stage the unmerged files, and read the state of its rebase", () => {
  const scope = scopeWith([], { gitFolder: "/shop/.git/worktrees/task" });
  const staging = "git add $(git diff --name-only --diff-filter=U)";
  assertAllowed(RESOLVER, [
    staging,
    'cat "$(git rev-parse --git-path rebase-merge)/done"',
    "cat $(git rev-parse --git-dir)/MERGE_MSG",
  ], scope);
  assertDenied(RESOLVER, [staging], scopeWith(["-f"]));
  assertDenied(RESOLVER, ["echo x > $(git rev-parse --git-dir)/HEAD", "cat $(git rev-parse --git-path ../x)"], scope);
});

Deno.test("an interpreter may tell its version, and do no more", () => {
  assertAllowed(ANALYSTS, ["node -v; php --version | head -1; python3 --version"]);
  assertDenied(ANALYSTS, ["node", "node -v x.js", "python3 -v", "php -v -r x", "python3 -m json.tool"]);
});

Deno.test("the resolver cannot force a push, push elsewhere or drop the lease", () => {
  assertDenied(RESOLVER, [
    ...["--force", "-f", "-uf", "--force-with-lease", "--force-if-includes", ""]
      .map((options) => `git push ${options} origin shop-12`),
    ...["--force", "-f", "--forc", "--no-force-with-lease", "--mirror", "--tags", "--delete", "--no-verify"]
      .map((option) => `${PUSH} origin shop-12 ${option}`),
    ...["", "origin", "origin +shop-12", "origin main", "origin shop-12:main", "origin main:shop-12", "origin :shop-12"]
      .map((operands) => `${PUSH} ${operands}`),
    `${PUSH} fork shop-12`,
    `${PUSH} origin shop-12 main`,
    `${PUSH} --force-with-lease=shop-12:1a2b3c4 origin shop-12`,
    `git -c remote.origin.mirror=true push --force-with-lease --force-if-includes origin shop-12`,
  ]);
  assertDenied(RESOLVER, [`${PUSH} origin shop-12`], scopeWith([], { push: null }));
  assert.match(judgeCommand(RESOLVER, "git push origin shop-12").reason, new RegExp(`Run \`${PUSH} origin shop-12\``));
});

Deno.test("the resolver cannot run programs, leave its branch, configure git or post", () => {
  assertDenied(RESOLVER, [
    "git rebase origin/main --exec 'touch made'",
    "git rebase --ex='touch made' origin/main",
    "git rebase -i origin/main",
    "git rebase --update-refs origin/main",
    "git rebase shop-12 main",
    "git merge -s ours origin/main",
    "GIT_EDITOR='touch made' git rebase --continue",
    "git checkout main",
    "git checkout main --",
    "git checkout -B main",
    "git config user.name author",
    "git branch -D old",
    "echo x > .git/config",
    "sed -i 1d ../other/README.md",
    "sed -i'/tmp/*' 1d README.md",
    "gh pr comment 7 --body done",
    "gh api -X POST repos/acme/shop/issues/7/comments",
    "linear issue update ENG-4",
  ]);
});

Deno.test("the commit command can check, commit, push and open a draft", () => {
  assertAllowed(COMMIT, [
    "pablo task:precommit-check --json",
    "pablo task:precommit-check --worktree /elsewhere/shop-12",
    "pablo task:list --format=json",
    "pablo task:state draft --worktree /task",
    "git -C /task add src/cart.ts && git -C /task commit -m 'fix: keep the cart'",
    "git commit --amend --no-edit",
    "git commit -F - <<'EOF'\nfix: don't run `rm` or $(this)\n\nWhy (in short).\nEOF",
    "git commit -m \"$(cat <<'EOF'\nfix: keep the cart (it's full)\n\n1) first > second\nEOF\n)\"",
    `${PUSH} -u origin shop-12`,
    "git push -u origin shop-12 --force-if-includes --force-with-lease",
    "gh pr create --draft --base main --title 'fix: cart' --body-file - <<'EOF'\n## Changes\n- `total()`\nEOF",
    "gh pr list --head shop-12 --json url",
  ]);
});

Deno.test("the commit command cannot edit, change the identity or go beyond a draft", () => {
  assertDenied(COMMIT, [
    "git commit -m x --author 'Other <other@example.com>'",
    "git -c user.name=Other commit -m x",
    "GIT_AUTHOR_NAME=Other git commit -m x",
    "git config user.email other@example.com",
    "git commit -nm x",
    "git commit -F /etc/hostname",
    "git commit -F - <<EOF\n`touch made`\nEOF",
    "git add .env",
    "cat > body.md <<'EOF'\ntext\nEOF",
    `${PUSH} origin main`,
    "gh pr create --body-file .env",
    "gh pr ready",
    "gh pr edit 7 --title x",
    "pablo task:state approved",
    "pablo task:list --refresh",
    "pablo task:close",
  ]);
});

Deno.test("allow_commands adds programs, but beats neither a deny nor the ban on redirection", () => {
  const rules = withAllowedCommands(ANALYSTS, ["npm test", "./scripts/lint.sh", "git fetch", "git push", "git tag -d"]);
  assertAllowed(rules, [
    "CI=1 npm test -- --watch=false | tail",
    "./scripts/lint.sh src",
    "git fetch",
    "git tag -d v1",
  ]);
  assertDenied(rules, ["npm publish", "npm test > out.txt", "npm test; rm x", `${PUSH} origin shop-12`, "git tag v2"]);
});

Deno.test("a profile that opens the shell still has its denies applied to every spelling", () => {
  const rules = [shell("*"), shell("npm publish *", "deny"), shell("gh pr merge *", "deny")];
  assertAllowed(rules, ["make test", "npm install", "git commit -m x"]);
  assertDenied(rules, [
    "env npm publish",
    "sh -c 'npm  \"publish\"'",
    "npm $(cat README.md)",
    "gh -R acme/shop pr merge",
    "gh pr --squash merge",
    "eval npm publish",
    "sed -i 1d README.md",
    "git branch other",
  ]);
  assertAllowed([...rules, EDIT], ["sed -i 1d README.md", "git branch other", "git checkout -b other", "make > log"]);
  assertDenied([...rules, EDIT], ["git push --force", `git switch main && ${PUSH} origin HEAD`]);
});

Deno.test("allowing edits lets an analyst write files, and nothing else", () => {
  assertAllowed([...ANALYSTS, EDIT], ["git diff > out.diff", "sort -o sorted README.md", "sed -i '' 1d README.md"]);
  assertDenied([...ANALYSTS, EDIT], ["git branch other", "gh api -X POST x", "find . -delete", "sort -o /tmp/x"]);
});

Deno.test("an unknown word passes only where no value could do harm", () => {
  assertAllowed(ANALYSTS, [
    'git log --grep "$(cat README.md)"',
    'grep -rn -e "$(head -1 README.md)" src',
    'git log -1 -- "$(git diff --name-only)"',
  ]);
  assertDenied(ANALYSTS, [
    'git log "$(cat README.md)"',
    "git log --grep $(cat README.md)",
    'cat "$(cat README.md)"',
    "$(cat README.md)",
    "git diff $(git log -1 --format=%s)",
    "git diff $(git merge-base HEAD main 2>&1)",
    "gh run view $(gh pr view --json title --jq '{number: .title} | .number')",
    // Each of these is harmless unless the substitution prints nothing, or several lines.
    "rg -e $(git merge-base a b) -e --pre=rm",
    "rg -e $(echo a < missing) -e --pre=rm",
    "rg -e $(git -C missing rev-parse --show-toplevel) -e --pre=rm",
    'cat "$(git merge-base a b)/etc/hostname"',
    "git symbolic-ref $(git rev-parse --symbolic-full-name HEAD main)",
  ]);
});

Deno.test("a listed file may follow options only while no file is named like one", () => {
  const commands = ["sed -n 1p *", "ls | xargs sed -n 1p", "for f in $(git ls-files); do sed -n 1p $f; done"];
  assertAllowed(ANALYSTS, commands);
  assertDenied(ANALYSTS, commands, scopeWith(["-i"]));
  assertDenied(ANALYSTS, ["find . | xargs sed -n 1p"], scopeWith(["src/notes -i"]));
  assertAllowed(ANALYSTS, ["sed -n 1p ./*", "ls | xargs sed -n 1p --"], scopeWith(["-i"]));
});

Deno.test("the environment and credentials are not readable", () => {
  assertDenied(ANALYSTS, [
    ...["env", "printenv", "set", "export -p", "echo $GH_TOKEN", 'echo "${API_KEY:-none}"', "cat /proc/self/environ"],
    ...["false && KEY=x; echo $KEY", "jq -n env", "jq -n '\"\\($ENV.KEY)\"'", "gh pr view --json id -q env.GH_TOKEN"],
    ...["awk 'BEGIN { print ENVIRON[\"KEY\"] }'", "yq 'strenv(KEY)'", "gh auth token", "gh auth status -t"],
    ...["linear auth token", "cat .env", "grep KEY src/.env.local", "cat < .env", "cat .en?", "git show HEAD:.env"],
    ...["find . -name .env -exec cat {} +", "gh api -X GET search/code -F q=@.env", "cat ~/.ssh/id_rsa"],
  ], scopeWith([".env"]));
  assertAllowed(ANALYSTS, ["grep -rn KEY .", "cat .env.example", "ls -la .env", "jq .env package.json", "echo $HOME"]);
});

Deno.test("variables that steer the shell or a program cannot be set", () => {
  assertDenied(ANALYSTS, [
    "PATH=src; ls",
    "path=src; ls",
    "IFS=x",
    "for HOME in src; do git log; done",
    "LD_PRELOAD=x ls",
  ]);
});

Deno.test("other tools are judged by their own rules", () => {
  const allowed = (rules, call) => judge(rules, call, scopeWith()).allowed;
  assert.equal(allowed(ANALYSTS, { action: "webfetch", url: "https://example.com/docs" }), true);
  assert.equal(allowed(ANALYSTS, { action: "webfetch", url: "file:///etc/hostname" }), false);
  assert.equal(allowed(ANALYSTS, { action: "grep", paths: [] }), true);
  assert.equal(allowed(ANALYSTS, { action: "edit", paths: ["README.md"] }), false);
  assert.equal(allowed(ANALYSTS, { action: "skill", name: "pablo-task" }), false);
  assert.equal(allowed(RESOLVER, { action: "other", tool: "task" }), false);
  assert.equal(allowed(RESOLVER, { action: "edit", paths: [] }), false);
  assert.equal(allowed([], { action: "read", paths: ["README.md"] }), false);
});

Deno.test("a rule on a path holds for the shell too", () => {
  const closed = (action) => ({ action, resource: "src/*", effect: "deny" });
  const rules = [...RESOLVER, closed("read"), closed("edit")];
  assert.equal(judge(rules, { action: "read", paths: ["/task/src/cart.ts"] }, scopeWith()).allowed, false);
  assertDenied(rules, ["cat src/cart.ts", "cd src && echo x > new.ts"]);
  assertAllowed(rules, ["cat README.md > copy.md"]);
});

Deno.test("where sed is BSD's, the word after a bare -i is a backup suffix and the next one the script", () => {
  const scope = scopeWith([], { hasBsdTools: true });
  assertDenied(
    RESOLVER,
    ["sed -i p 'w /tmp/x' a.txt", "sed -ni p 'w /tmp/x' a.txt", "sed -i '' 'w /tmp/x' a.txt"],
    scope,
  );
  assertAllowed(RESOLVER, ["sed -i '' 1d a.txt", "sed -i.bak 1d a.txt", "sed -n 1p a.txt"], scope);
});
