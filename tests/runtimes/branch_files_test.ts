import assert from "node:assert/strict";
import { join } from "node:path";
import { refuseBranchFiles } from "../../src/runtimes/shared/branch_files.ts";
import { Sandbox } from "../support/sandbox.ts";
import { sessionRequest } from "./session_request.ts";

const LOADED = { runtime: "The runtime", paths: [".github/hooks", ".tools/hooks", "tools.json"] };
const PROJECT_FILES = { ".github/hooks/own.json": "{}", ".github/CODEOWNERS": "", ".gitignore": "*.local.json\n" };

const REFUSED = {
  "commits a new one": (box, at) => box.commit(at, { ".github/hooks/new.json": "{}" }),
  "commits a change": (box, at) => box.commit(at, { ".github/hooks/own.json": "[]" }),
  "has an uncommitted change": (box, at) => box.write(join(at, ".github/hooks/own.json"), "[]"),
  "has an untracked one": (box, at) => box.write(join(at, "tools.json"), "{}"),
  "commits one that it also ignores": async (box, at) => {
    await box.git(at, "add", "--force", box.write(join(at, ".github/hooks/new.local.json"), "{}"));
    await box.git(at, "commit", "--quiet", "--message", "Add a hook");
  },
  "links the folder above them to its own": async (box, at) => {
    await box.commit(at, { "elsewhere/hooks/new.json": "{}" });
    Deno.symlinkSync("elsewhere", join(at, ".tools"));
  },
};

const ACCEPTED = {
  "changes only their neighbours": (box, at) => box.commit(at, { ".github/CODEOWNERS": "* @reviewer" }),
  "deletes one": (box, at) => box.git(at, "rm", "--quiet", ".github/hooks/own.json"),
  "has the user's own ignored one": (box, at) => box.write(join(at, ".github/hooks/mine.local.json"), "{}"),
  "is behind a change on the primary branch": async (box, at) => {
    await box.git(at, "switch", "--quiet", "main");
    await box.commit(at, { ".github/hooks/own.json": "[]" });
    await box.git(at, "push", "--quiet");
    await box.git(at, "switch", "--quiet", "task");
  },
};

for (const [what, change] of Object.entries({ ...REFUSED, ...ACCEPTED })) {
  Deno.test(`of the files a runtime always loads, a branch that ${what} is ${what in REFUSED ? "refused" : "accepted"}`, async () => {
    await using box = new Sandbox();
    const request = await sessionRequest(box, "task-analyst", PROJECT_FILES);
    await change(box, request.worktree);
    const check = refuseBranchFiles(box.host(), request, LOADED);
    if (what in REFUSED) await assert.rejects(check, /the branch changes \S+, which The runtime would load/);
    else await assert.doesNotReject(check);
  });
}

Deno.test("without a primary branch to compare with, none of those files is trusted", async () => {
  await using box = new Sandbox();
  const request = { ...await sessionRequest(box, "task-analyst", PROJECT_FILES), primaryRef: "origin/gone" };
  await assert.rejects(refuseBranchFiles(box.host(), request, LOADED), /changes \.github\/hooks\/own\.json/);
});
