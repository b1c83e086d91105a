import assert from "node:assert/strict";
import { gitea as forge } from "../../src/forges/gitea/forge.ts";
import { giteaStage } from "../support/gitea_stage.ts";
import { LocalGitea } from "../support/local_gitea.ts";
import { needs, Sandbox } from "../support/sandbox.ts";

Deno.test("Gitea opens a draft, and tells who wrote an issue and who may push", needs("gitea", "tea"), async () => {
  await using box = new Sandbox();
  await using gitea = await LocalGitea.start();
  const { checkout, api, source, openIssue } = await giteaStage(gitea, box, { actions: false });
  const at = { host: box.host(), repository: await forge.resolveRepository(box.host(), source) };
  await box.commit(checkout.path, { "hat.txt": "cap\n" });
  await box.git(checkout.path, "push", "--quiet", "origin", "HEAD:refs/heads/me/hat");
  const [title, body] = ["Hats, caps & 100% wool", "One, two\n\n@- `three`"];

  const number = await forge.openDraft(at, { base: "main", branch: "me/hat", head: "me/hat", fork: null, title, body });

  const pull = await api("GET", `pulls/${number}`);
  assert.deepEqual([pull.title, pull.body, pull.draft], [`WIP: ${title}`, body, true]);
  assert.equal(await forge.fetchIssueAuthor(at, (await openIssue({ title: "No hat" })).number), "reviewer");
  const access = () => Promise.all(["author", "reviewer", "nobody"].map((login) => forge.canWrite(at, login)));
  assert.deepEqual(await access(), [true, true, false]);
  await api("PUT", "collaborators/reviewer", { permission: "read" });
  assert.deepEqual(await access(), [true, false, false]);
});
