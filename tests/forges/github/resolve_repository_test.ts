import assert from "node:assert/strict";
import { join } from "node:path";
import { resolveRepository } from "../../../src/forges/github/resolve_repository.ts";
import { Sandbox } from "../../support/sandbox.ts";

/** Returns a function from a remote's URL and a slug to `host/owner/name`. gh is set up for git.example. */
async function resolver(box, gitConfig = "") {
  const repoPath = join(box.root, "shop");
  await box.git(box.root, "init", "--quiet", repoPath);
  box.write(join(box.home, ".config/gh/hosts.yml"), "git.example:\n  user: author\n");
  box.standIn(
    "ssh",
    `[ "$1" = -G ] || exit 9\n[ "$2" = work-gh ] && echo "hostname ssh.github.com" || echo "hostname $2"`,
  );
  return async (url, slug = null) => {
    box.write(join(box.home, ".gitconfig"), gitConfig);
    await box.git(repoPath, "config", "remote.origin.url", url);
    const { host, owner, name } = await resolveRepository(box.host(), { repoPath, remote: "origin", slug });
    return `${host}/${owner}/${name}`;
  };
}

Deno.test("resolveRepository reads every form of remote, ssh aliases included", async () => {
  await using box = new Sandbox();
  const resolve = await resolver(box);
  for (
    const url of [
      "https://github.com/acme/shop.js",
      "https://author:secret@GitHub.com/acme/shop.js.git/",
      "git@github.com:acme/shop.js.git",
      "ssh://git@ssh.github.com:443/acme/shop.js.git",
      "work-gh:acme/shop.js",
    ]
  ) assert.equal(await resolve(url), "github.com/acme/shop.js", url);
  assert.equal(await resolve("git@git.example:acme/shop.git"), "git.example/acme/shop");
});

Deno.test("resolveRepository follows insteadOf, unless it leads to a local mirror", async () => {
  await using box = new Sandbox();
  const resolve = await resolver(
    box,
    '[url "https://github.com/"]\ninsteadOf = hub:\n[url "/mirror/"]\ninsteadOf = https://git.example/\n',
  );
  assert.equal(await resolve("hub:acme/shop"), "github.com/acme/shop");
  assert.equal(await resolve("https://git.example/acme/shop"), "git.example/acme/shop");
});

Deno.test("a slug without a host takes the remote's only if gh is set up for it", async () => {
  await using box = new Sandbox();
  const resolve = await resolver(box);
  assert.equal(await resolve("git@git.example:author/fork.git", "acme/shop"), "git.example/acme/shop");
  assert.equal(await resolve("git@mirror.example:author/fork.git", "acme/shop"), "github.com/acme/shop");
  assert.equal(await resolve("/srv/shop.git", "acme/shop"), "github.com/acme/shop");
  assert.equal(await resolve("/srv/shop.git", "other.example/acme/shop"), "other.example/acme/shop");
});

Deno.test("resolveRepository names the setting when it cannot tell, and never the remote's password", async () => {
  await using box = new Sandbox();
  const resolve = await resolver(box);
  for (const url of ["/srv/acme/shop.git", "acme/shop", "file:///acme/shop", "https://a:secret@mirror.example/a/b/c"]) {
    await assert.rejects(
      resolve(url),
      ({ message }) => message.includes("issue_tracker.repo") && !message.includes("secret"),
    );
  }
  await assert.rejects(resolve("/srv/shop.git", "shop"), /Cannot use issue_tracker.repo "shop"/);
});
