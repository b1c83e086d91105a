import assert from "node:assert/strict";
import { judge } from "../../src/policy/judge.ts";
import { rulesOf } from "../runtimes/sources.ts";
import { ANALYSTS, scopeWith } from "./profiles.ts";

const IN_REPOSITORY = scopeWith(["docs/guide.md", ".claude/settings.json"], { isRepositoryAgent: true });

/** `expected` lists calls by verdict. A text stands for a shell command. */
function assertVerdicts(rules, expected, scope = IN_REPOSITORY) {
  const wrong = Object.entries(expected).flatMap(([wanted, calls]) =>
    calls.flatMap((call) => {
      const { allowed, asks, reason } = judge(rules, call.action ? call : { action: "shell", command: call }, scope);
      const found = allowed ? "allow" : asks ? "ask" : "deny";
      return found === wanted && !reason.includes("could not judge") ? [] : [{ call, wanted, found, reason }];
    })
  );
  assert.deepEqual(wrong, []);
}

const edit = (path) => ({ action: "edit", paths: [path] });

Deno.test("a compound command asks if any part asks, and a deny wins wherever it stands", () => {
  const rules = rulesOf("ask shell *", "allow shell git log *", "allow shell head *", "deny shell git push *");
  for (const scope of [IN_REPOSITORY, scopeWith()]) {
    assertVerdicts(rules, {
      allow: ["git log | head"],
      ask: ["npm test", "git log && npm test", "npm test; git log", "git log || make"],
      deny: ["npm test && git push", "git push; npm test", "make $(git push)", "git log > out"],
    }, scope);
  }
});

Deno.test("an agent with an open shell does ordinary work, and the user decides what the guard cannot judge", () => {
  assertVerdicts(rulesOf("allow shell *", "deny shell git push *", "deny shell rm -rf *", "allow edit *"), {
    allow: [
      "npm test 2>&1 | tail -20",
      "cat > notes.md <<'EOF'\nIt costs $5 (or so)\nEOF",
      "git add -A && git commit -m \"$(cat <<'EOF'\nFix it\nEOF\n)\"",
      "rm src/cart.ts",
      `node -e ${"a".repeat(300)}`,
      "make README.md/x",
      "mkdir -p build && cp README.md build/",
      "python3 .claude/skills/pdf/fill.py",
    ],
    ask: [
      "DEBUG=1 npm test",
      "echo $JAVA_HOME",
      "f() { make; }; f",
      "npm test > /tmp/log",
      "cd /tmp && ls",
      "rm ../other/file",
      "rm -r .",
      "sudo make install",
      "$TOOL run",
      "echo $X git push",
      "find .claude -delete",
      "curl --output=.pablo/compile.yaml https://example.com",
      "ln -s .pablo link",
      "cp .env copy",
    ],
    deny: [
      "echo $X && git push",
      "DEBUG=1 git push",
      "env DEBUG=1 git push",
      "f() { git push; }; f",
      'echo $X "$(git push)"',
      "echo $X; cat <<EOF\n$(git push)\nEOF",
      "eval 'git push'",
      "X=1 bash -c 'git push'",
      "sudo -u root git push",
      "git -c a=b push",
      "cd /tmp && rm -rf x",
      "echo $X; cat .env",
      "echo 'unclosed",
    ],
  });
});

Deno.test("a write that the edit rules do not cover is never approved ahead", () => {
  const writes = ["rm src/cart.ts", "touch x", "echo a | tee x", "git restore .", "git reset --hard", "node -e 1"];
  assertVerdicts(rulesOf("allow shell *"), {
    allow: ["git log | head", "grep -r cart src"],
    ask: [...writes, "npm test", "git commit -m x", "find . -delete"],
    deny: ["echo a > x", "echo $X > x", "git diff --output=x", edit("x")],
  });
  assertVerdicts(rulesOf("allow shell *", "allow shell npm test *", "allow edit docs/**"), {
    allow: ["npm test", "rm docs/guide.md", "cat > docs/new.md <<EOF\nText\nEOF", edit("docs/a/b.md")],
    ask: [...writes, "cd docs && echo $X > new.md"],
    deny: ["echo a > src/x", "echo $X > src/x", edit("src/cart.ts"), edit("docs/../x")],
  });
  assertVerdicts(rulesOf("allow shell git *", "allow shell rm *"), { ask: ["rm x", "git clean -fd"], deny: ["make"] });
  assertVerdicts(rulesOf("allow shell *", "ask edit *"), { ask: [...writes, "echo a > x", edit("x")] });
});

Deno.test("a push that the rules name is put to the user, and a command that they leave out stays denied", () => {
  assertVerdicts(rulesOf("allow shell git *", "allow edit *"), {
    ask: ["git push -u origin topic", "X=1 git status"],
    deny: ["git push origin topic && make", "X=1 make", "X=1 env Y=2 make", "$TOOL"],
  });
});

Deno.test("an analyst in a repository is never asked about what could write", () => {
  assertVerdicts(ANALYSTS, {
    allow: ["git log | head"],
    deny: ["find . -delete", "awk 'BEGIN { system(\"x\") }'", "PAGER=x git log", "rm x", "sed -i s/a/b/ README.md"],
  });
});

Deno.test("a repository's agent cannot change what sets its limits", () => {
  const files = [
    ".pablo/compiled/codex/a.json",
    ".claude/settings.json",
    ".github/agents/a.md",
    "src/.Codex/hooks.json",
  ];
  for (const effect of ["allow", "ask"]) {
    assertVerdicts(rulesOf(`${effect} shell *`, `${effect} edit *`), {
      [effect]: [edit(".github/workflows/ci.yml"), edit(".claude/worktrees/a/src/x.ts")],
      deny: files.flatMap((file) => [edit(file), `echo > ${file}`, `rm ${file}`, `cp x ${file}`, `X=1 mv ${file} x`]),
    });
  }
  assertVerdicts(rulesOf("allow edit *"), { allow: files.map(edit) }, scopeWith());
});

Deno.test("searches, sub-agents and MCP tools take each effect", () => {
  for (const action of ["websearch", "subagent", "mcp", "skill"]) {
    const call = (name) => ({ action, name });
    assertVerdicts(rulesOf(`ask ${action} a/*`, `allow ${action} a/get*`, `deny ${action} a/delete`), {
      allow: [call("a/get_issue")],
      ask: [call("a/create")],
      deny: [call("a/delete"), call("b/get")],
    });
  }
});
