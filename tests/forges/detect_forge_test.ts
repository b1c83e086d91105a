import assert from "node:assert/strict";
import { join } from "node:path";
import { loadConfig } from "../../src/config/load_config.ts";
import { locateRepository } from "../../src/forges/locate_repository.ts";
import { sameRepository } from "../../src/forges/pull_request.ts";
import { FORGES } from "../../src/forges/registry.ts";
import { Sandbox } from "../support/sandbox.ts";

async function checkoutIn(box) {
  const path = join(box.root, "shop");
  await box.git(box.root, "init", "--quiet", path);
  return path;
}

Deno.test("a project's forge is the one it names, else its tracker's, else its remote's", async () => {
  await using box = new Sandbox();
  const path = await checkoutIn(box);
  box.write(join(box.home, ".config/gh/hosts.yml"), "was-gitlab.example:\n  user: author\n");
  const forgeOf = async (url, { provider = "jira", repo, forge } = {}) => {
    await box.git(path, "config", "remote.origin.url", url);
    box.writeProject({ name: "shop", path }, {
      repo: { path, primary_branch: "main", forge },
      issue_tracker: { provider, project_key: "SHOP", repo },
    });
    return (await loadConfig(box.host())).project("shop").repo.forge;
  };
  for (
    const [url, settings, expected] of [
      ["git@GitLab.com:acme/web/shop.git", {}, "gitlab"],
      ["https://gitea.example:3000/acme/shop", {}, "gitea"],
      ["https://github.com/gitlab/gitea", {}, "github"],
      ["git@git.example:acme/shop", {}, "github"],
      ["git@was-gitlab.example:acme/shop", {}, "github"],
      ["git@gitlab.example:mirror/shop", { provider: "github" }, "github"],
      ["git@gitlab.example:mirror/shop", { repo: "acme/shop" }, "github"],
      ["git@gitlab.example:me/shop", { repo: "acme/web/shop" }, "gitlab"],
      ["git@git.example:acme/shop", { provider: "gitea" }, "gitea"],
      ["git@git.example:acme/shop", { forge: "gitlab", repo: "a/b/c/d" }, "gitlab"],
    ]
  ) assert.equal(await forgeOf(url, settings), expected, `${url} ${JSON.stringify(settings)}`);
  await assert.rejects(forgeOf("/srv/shop", { provider: "gitlab", forge: "gitea" }), /repo\.forge: .*one repository/);
});

Deno.test("locateRepository keeps subgroups and the web server's port, and not the port of ssh", async () => {
  await using box = new Sandbox();
  const repoPath = await checkoutIn(box);
  box.standIn("ssh", `[ "$2" = work ] && echo "hostname git.example" || echo "hostname $2"`);
  const locate = async (forge, url, slug = null) => {
    await box.git(repoPath, "config", "remote.origin.url", url);
    return Object.values(await locateRepository(box.host(), { repoPath, remote: "origin", slug }, FORGES[forge])).join(
      " ",
    );
  };
  assert.equal(await locate("gitlab", "https://u:secret@git.example:8443/a/b/c.git/"), "git.example:8443 a/b c");
  assert.equal(await locate("gitlab", "https://git.example:443/a/b"), "git.example a b");
  assert.equal(await locate("gitlab", "ssh://git@git.example:2222/a/b/c.git"), "git.example a/b c");
  assert.equal(await locate("gitlab", "work:me/c", "my.group/b/c"), "git.example my.group/b c");
  assert.equal(await locate("gitlab", "work:me/c", "gitlab.com/a/b/c"), "gitlab.com a/b c");
  assert.equal(await locate("gitea", "http://git.example:3000/code/a/b.git"), "git.example:3000 a b");
  assert.equal(await locate("gitea", "/srv/b.git", "localhost:3000/a/b"), "localhost:3000 a b");
  await assert.rejects(locate("gitea", "/srv/b.git", "a/b"), /Cannot find the Gitea repository/);
});

Deno.test("two ports tell two repositories apart, and one missing port does not", () => {
  const on = (host) => ({ host, owner: "a/b", name: "c" });
  assert.ok(sameRepository(on("git.example"), on("Git.example:3000")));
  assert.ok(!sameRepository(on("git.example:3001"), on("git.example:3000")));
});
