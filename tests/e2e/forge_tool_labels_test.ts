import assert from "node:assert/strict";
import { join } from "node:path";
import { builtInAgentSet } from "../../src/compiler/built_in_agent_set.ts";
import { loadCommands } from "../support/corpus.ts";
import { LocalGitea, WORKFLOW } from "../support/local_gitea.ts";
import { needs, Sandbox } from "../support/sandbox.ts";

const BODY = "- It's $HOME, `a`, b\n\n(done)";

/** Runs the program's entries of the corpus, unguarded, and returns those whose effect is not what their file says. */
async function mislabelled(box, cwd, program, readState) {
  const wrong = [];
  let before = await readState();
  for (const file of ["forge_reads", "forge_writes"]) {
    for (const command of loadCommands(file).filter((entry) => entry.startsWith(program))) {
      const { code, stdout, stderr } = await box.run(["bash", "-o", "pipefail", "-c", command], { cwd });
      const after = await readState();
      const isRight = file === "forge_reads" ? code === 0 && after === before : after !== before;
      if (!isRight) wrong.push({ command, code, output: (stdout + stderr).slice(0, 300) });
      before = after;
    }
  }
  return wrong;
}

/** The command that the ship command's prompt gives for a forge, with its blanks filled. */
function shipCommand(forge, values) {
  const [, command] = builtInAgentSet(["jira"], [forge]).commands[0].prompt.match(/```sh\n(.*?)\n```/s);
  return command.replace(/<(\w+)>/g, (_, blank) => ({ title: "Fix the cart", body: BODY, ...values })[blank]);
}

Deno.test("tea on the real Gitea does what the ship command and the corpus say", needs("gitea", "tea"), async () => {
  await using gitea = await LocalGitea.start();
  await using box = new Sandbox();
  await gitea.logIn(box);
  const { path, slug } = await gitea.createRepository(box, { ".gitea/workflows/ci.yml": WORKFLOW });
  const get = (what) => gitea.api("GET", `repos/${slug}/${what}`);
  await gitea.api("POST", `repos/${slug}/issues`, { title: "The cart is empty" });
  const cwd = join(box.root, "shop-1");
  await box.git(path, "worktree", "add", "--quiet", "-b", "shop-1", cwd);
  await box.commit(cwd, { "cart.txt": "hat\n" });
  await box.git(cwd, "push", "--quiet", "-u", "origin", "shop-1");

  const values = { push_remote: "origin", owner: "author", repo: "shop", head: "shop-1", base_branch: "main" };
  await box.succeed(["bash", "-c", shipCommand("gitea", values)], { cwd });
  const { draft, title, body } = await get("pulls/2");
  assert.deepEqual({ draft, title, body }, { draft: true, title: "WIP: Fix the cart", body: BODY });

  await (await gitea.takeJob(slug)).finish("failure", ["expected a scarf"]);
  const { jobs: [job] } = await get(`actions/runs/${(await get("actions/runs")).workflow_runs[0].id}/jobs`);
  const log = await box.succeed(["tea", "api", "--login", "local", `repos/${slug}/actions/jobs/${job.id}/logs`]);
  assert.match(log, /expected a scarf/);

  const readState = async () => {
    const issues = (await get("issues?state=all")).map(({ title, state, comments }) => [title, state, comments]);
    return JSON.stringify([issues, await box.git(cwd, "status", "--short", "--branch")]);
  };
  assert.deepEqual(await mislabelled(box, cwd, "tea", readState), []);
});

Deno.test("glab sends a local server what the ship command and the corpus say", needs("glab"), async () => {
  await using box = new Sandbox();
  const writes = [];
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { pathname } = new URL(request.url);
    if (request.method !== "GET") writes.push({ pathname, text: await request.text() });
    const isList = request.method === "GET" &&
      /\/(merge_requests|issues|pipelines|jobs|bridges|notes|discussions|versions|variables)$/.test(pathname);
    return Response.json(isList ? [] : GITLAB_ITEM);
  });
  const address = "https://gitlab.test/acme/web/shop";
  const settings = `{ token: dummy, api_host: "127.0.0.1:${server.addr.port}", api_protocol: http }`;
  box.write(join(box.home, "glab/config.yml"), `host: gitlab.test\nhosts:\n  gitlab.test: ${settings}\n`, 0o600);
  const quiet = { GLAB_CHECK_UPDATE: "false", GLAB_SEND_TELEMETRY: "false" };
  Object.assign(box.env, { GLAB_CONFIG_DIR: join(box.home, "glab"), ...quiet });
  box.useTool("glab");
  const { path } = await box.createRepository();
  await box.git(path, "remote", "set-url", "origin", `${address}.git`);

  const ship = shipCommand("gitlab", { address, branch: "shop-1", base_branch: "main" });
  await box.succeed(["bash", "-c", `${ship} --head ${address}`], { cwd: path });
  const { title, description, source_branch: from, target_branch: to } = JSON.parse(writes[0].text);
  assert.deepEqual([writes.length, title, description, from, to], [1, "Draft: Fix the cart", BODY, "shop-1", "main"]);

  assert.deepEqual(await mislabelled(box, path, "glab", () => writes.length), []);
});

/** Enough of a project, a merge request, an issue and a pipeline for glab to print each. */
const GITLAB_ITEM = {
  ...{ id: 7, iid: 2, project_id: 7, title: "Cart", state: "opened", status: "failed", issue_type: "issue" },
  ...{ created_at: "2026-01-01T00:00:00Z", updated_at: "2026-01-01T00:00:00Z", web_url: "https://gitlab.test/7" },
  ...{ author: { username: "author" }, user: { username: "author" }, references: { full: "acme/web/shop!2" } },
  ...{ path_with_namespace: "acme/web/shop", default_branch: "main", merge_requests_enabled: true },
  ...{ merge_requests_access_level: "enabled", http_url_to_repo: "https://gitlab.test/acme/web/shop.git" },
};
