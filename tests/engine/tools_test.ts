import assert from "node:assert/strict";
import { join } from "node:path";
import { runRules } from "../../src/engine/session.ts";
import { revisionOf } from "../../src/engine/tools/text_file.ts";
import { pathExists, readText } from "../../src/platform/files.ts";
import { KEY } from "../support/builtin_runtime.ts";
import { Harness } from "./harness.ts";

const call = (tool, input) => ({ tool, input });
const allowing = (program) => ({ rules: [{ action: "shell", resource: `${program} *`, effect: "allow" }] });

Deno.test("read returns a revision and numbered pages, and declines what is not a text file", async () => {
  await using h = new Harness({ "a.txt": "one\r\ntwo\r\nthree\r\n", "b.bin": "\0", "src/c": "" });
  await h.box.succeed(["mkfifo", h.path("pipe")]);
  const [page, ...failures] = await h.results([
    call("read", { path: "a.txt", offset: 2, limit: 1 }),
    ...["b.bin", "src", "pipe", "absent"].map((read) => ({ read })),
    call("read", { path: 7 }),
  ]);
  assert.equal(page, `revision: ${revisionOf("one\r\ntwo\r\nthree\r\n")} (3 lines)\n2\ttwo\n[continues at offset 3]`);
  const causes = [/not text/, /a folder/, /not a regular file/, /no such file/, /Invalid input/];
  causes.forEach((cause, index) => assert.match(failures[index], cause));
});

Deno.test("no file tool leaves the workspace, by a path or through a link", async () => {
  await using h = new Harness();
  const outside = h.box.write(join(h.box.root, "outside/secret.txt"), "private words");
  await Deno.symlink(outside, h.path("link"));
  await Deno.symlink(outside, h.path("AGENTS.md"));
  await Deno.symlink(join(outside, ".."), h.path("folder"));
  await Deno.symlink(`${outside}.new`, h.path("dangling"));
  await h.results([
    { read: outside },
    { read: "link" },
    { read: "folder/../outside/secret.txt" },
    { grep: "private" },
    { grep: "private", path: "folder" },
    { write: "folder/new", content: "x" },
    { write: "dangling", content: "x" },
  ]);
  assert.doesNotMatch(JSON.stringify(h.model.requests.at(-1).body), /private words/);
  assert.deepEqual((await Array.fromAsync(Deno.readDir(join(outside, "..")))).map(({ name }) => name), ["secret.txt"]);
});

Deno.test("write and edit change a file only at the revision that the model saw", async () => {
  await using h = new Harness({ "a.txt": "mine, unsaved elsewhere\n" });
  const stale = revisionOf("older\n");
  const results = await h.results([
    { write: "a.txt", content: "blind" },
    call("write", { path: "a.txt", content: "stale", revision: stale }),
    call("edit", { path: "a.txt", revision: stale, old_text: "mine", new_text: "stale" }),
    { write: "new/b.txt", content: "1" },
    call("write", { path: "new/b.txt", content: "2", revision: revisionOf("1") }),
  ]);
  assert.deepEqual(results.map((text) => text.split(/[: ]/)[0]), ["Failed", "Failed", "Failed", "Saved", "Saved"]);
  assert.deepEqual([readText(h.path("a.txt")), readText(h.path("new/b.txt"))], ["mine, unsaved elsewhere\n", "2"]);
});

Deno.test("edit keeps a file's mark, line endings and mode, and refuses an ambiguous or lossy change", async () => {
  await using h = new Harness({ "crlf.sh": "\uFEFFa\r\nb\r\nc\r\n", "twice": "x x" });
  await Deno.chmod(h.path("crlf.sh"), 0o755);
  await Deno.writeFile(h.path("latin"), new Uint8Array([0x61, 0xe9]));
  const [, twice, latin] = await h.results([
    { edit: h.path("crlf.sh"), from: "a\nb", to: "$&\nB" },
    { edit: h.path("twice"), from: "x", to: "y" },
    { edit: h.path("latin"), from: "a", to: "b" },
  ]);
  assert.equal(revisionOf(await Deno.readFile(h.path("crlf.sh"))), revisionOf("\uFEFF$&\r\nB\r\nc\r\n"));
  assert.equal((await Deno.stat(h.path("crlf.sh"))).mode & 0o777, 0o755);
  assert.match(twice, /occurs 2 times/);
  assert.match(latin, /not UTF-8/);
});

Deno.test("grep and glob find files in and out of a repository, skip ignored ones and bound their results", async () => {
  const files = { "src/a.ts": "Total 12\n", ".ci/b.ts": "total\n", "c.md": "total\n", "many": "row\n".repeat(500) };
  await using h = new Harness(files);
  const calls = [
    { grep: "Total \\d+" },
    call("grep", { pattern: "TOTAL", include: "*.ts", ignore_case: true }),
    { grep: "total", path: "c.md" },
    { glob: "**/*.ts" },
    { grep: "-x" },
  ];
  const expected = [
    "src/a.ts:1:Total 12",
    ".ci/b.ts:1:total\nsrc/a.ts:1:Total 12",
    "c.md:1:total",
    ".ci/b.ts\nsrc/a.ts",
    "No matches",
  ];
  assert.deepEqual(await h.results(calls), expected);
  await h.box.git(h.workspace, "init", "--quiet");
  h.box.write(h.path(".gitignore"), "dist\n");
  h.box.write(h.path("dist/a.ts"), "Total 12\n");
  assert.deepEqual(await h.results(calls), expected);
  const [many, broken] = await h.results([{ grep: "row" }, { grep: "(" }]);
  assert.match(many, /many:200:row\n\[truncated after 200/);
  assert.match(broken, /^Failed: Cannot search/);
});

Deno.test("shell reports an exit code, bounds long output and ends a command at its time limit", async () => {
  await using h = new Harness();
  h.box.standIn("tool", "case $1 in fail) echo why >&2; exit 3;; long) seq 200000;; slow) sleep 600;; esac");
  const [failed, long] = await h.results([{ shell: "tool fail" }, { shell: "tool long" }], allowing("tool"));
  assert.equal(failed, "Failed: exit code 3\nwhy");
  assert.match(long, /^1\n2\n.*\[truncated\].*\n200000\n$/s);
  assert.ok(long.length < 31_000);
  const slow = await h.results([{ shell: "tool slow" }], { ...allowing("tool"), limits: { toolTimeoutMs: 100 } });
  assert.match(slow[0], /^Failed: timed out after 0.1 s/);
});

Deno.test("a key reaches the model through no tool, and the key file cannot be opened under any name", async () => {
  await using h = new Harness({ "keys.txt": "OPENROUTER_API_KEY=from-the-key-file\n", "notes": `key: ${KEY}\n` });
  const [keyFile, notes, , replaced] = await h.results([
    { read: "keys.txt" },
    { read: "notes" },
    { grep: "(?i)key" },
    call("write", { path: "notes", content: "key: [key withheld]", revision: revisionOf(`key: ${KEY}\n`) }),
  ], { envFile: h.path("keys.txt") });
  assert.match(keyFile, /^Refused/);
  assert.match(notes, /key: \[key withheld\]/);
  assert.match(replaced, /holds a key/);
  assert.doesNotMatch(JSON.stringify(h.model.requests.at(-1).body), new RegExp(`${KEY}|from-the-key-file`));
});

Deno.test("a policy's edit rules count only with --allow-write, and then narrow it", async () => {
  await using h = new Harness();
  const policy = [{ action: "edit", resource: "*", effect: "allow" }, {
    action: "edit",
    resource: "*.lock",
    effect: "deny",
  }];
  const writes = [{ write: "a.txt", content: "" }, { write: "a.lock", content: "" }];
  const written = async (allowWrite) => {
    await h.results(writes, { rules: runRules(policy, { allowWrite, isUsersPolicy: true }) });
    return ["a.txt", "a.lock"].filter((name) => pathExists(h.path(name)));
  };
  assert.deepEqual(await written(false), []);
  assert.deepEqual(await written(true), ["a.txt"]);
});
