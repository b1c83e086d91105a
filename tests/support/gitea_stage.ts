import { inCheckout } from "../../scripts/checkout.ts";
import { WORKFLOW } from "./local_gitea.ts";
import { eventually } from "./sandbox.ts";

/** The line with which the ship command opens a pull request, with its placeholders filled. */
export function shipCommand(values) {
  const [, script] = Deno.readTextFileSync(inCheckout("templates/forges/gitea.ship.md")).match(/```sh\n(.*?)```/s);
  return ["sh", "-c", script.replace(/<(\w+)>/g, (_, name) => values[name])];
}

/** A repository on the real Gitea, and what people do in it. It is a stage of `forge_stages.ts`, with a few more methods. */
export async function giteaStage(gitea, box, { actions = true } = {}) {
  await gitea.logIn(box);
  const files = { "hat.txt": "hat\n", ...actions && { ".gitea/workflows/ci.yml": WORKFLOW } };
  const checkout = await gitea.createRepository(box, files);
  const api = (method, path, body?, user?) => gitea.api(method, `repos/${checkout.slug}/${path}`, body, user);
  // Gitea takes in a push, and checks for conflicts, after it has answered.
  const once = (what, call) => eventually(what, () => call().then(() => true, () => false));
  let changes = 0;
  const commitTo = async (branch, cwd) => {
    const sha = await box.commit(cwd, { "hat.txt": `hat ${++changes}\n` });
    await box.git(cwd, "push", "--quiet", "origin", `HEAD:refs/heads/${branch}`);
    return sha;
  };

  /** For a pull request that exists. `cwd` is where its branch is checked out. */
  function request({ number, head }, cwd) {
    const review = (body) => api("POST", `pulls/${number}/reviews`, { commit_id: self.headSha, ...body }, "reviewer");
    const self = {
      number,
      headSha: head.sha,
      review,
      async push() {
        await commitTo(head.label, cwd);
        await self.follow();
      },
      /** Waits until Gitea has taken in the commit that is checked out. */
      async follow() {
        self.headSha = await box.git(cwd, "rev-parse", "HEAD");
        await eventually("the push", async () => {
          const pushes = (await api("GET", `issues/${number}/timeline`)).filter(({ type }) => type === "pull_push");
          return pushes.some(({ body }) => body.includes(self.headSha));
        });
      },
      async startJob() {
        const { finish } = await gitea.takeJob(checkout.slug);
        return (passes, line) => finish(passes ? "success" : "failure", [line]);
      },
      requestChanges: (body) =>
        review({ event: "REQUEST_CHANGES", body: "Not yet", comments: [{ path: "hat.txt", new_position: 1, body }] }),
      approve: () => review({ event: "APPROVED" }),
      async label(name) {
        const { id } = await api("POST", "labels", { name, color: "#ff0000" });
        await api("POST", `issues/${number}/labels`, { labels: [id] }, "reviewer");
      },
      merge: ({ deleteBranch = true } = {}) =>
        once(
          "the merge",
          () => api("POST", `pulls/${number}/merge`, { Do: "squash", delete_branch_after_merge: deleteBranch }),
        ),
    };
    return self;
  }

  return {
    checkout,
    api,
    request,
    source: { repoPath: checkout.path, remote: "origin", slug: null },
    async openIssue({ comment, ...fields }) {
      const issue = await api("POST", "issues", fields, "reviewer");
      if (comment) await api("POST", `issues/${issue.number}/comments`, { body: comment }, "reviewer");
      return { ...issue, close: () => api("PATCH", `issues/${issue.number}`, { state: "closed" }) };
    },
    async openRequest(branch, title = "Keep the hat") {
      const cwd = `${checkout.path}-${branch}`;
      await box.git(checkout.path, "worktree", "add", "--quiet", "-b", branch, cwd, "main");
      await commitTo(branch, cwd);
      return request(await api("POST", "pulls", { head: branch, base: "main", title, body: "Why" }), cwd);
    },
  };
}
