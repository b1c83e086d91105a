// What people and CI do on each forge, for the contract suite. Any method may be async, and returns once its effect shows.
//
// `open(box)` logs the tool in as `author`, and gives a stage:
//   source                             The argument of `resolveRepository`
//   openIssue({title, body, comment})  Gives `{number, close()}`
//   openRequest(branch)                Gives a draft into `main` that is titled TITLE and changes `hat.txt`
//
// A request has `number`, `headSha` and:
//   push()                             A new head
//   startJob()                         Starts the job `test`, and gives `finish(passes, logLine)`
//   requestChanges(text)               By `reviewer`, with a thread on `hat.txt`
//   approve(), label(name), merge()
import { giteaStage } from "./gitea_stage.ts";
import { LocalGitea } from "./local_gitea.ts";
import { startLocalGitHub } from "./local_github.ts";
import { LocalGitLab } from "./local_gitlab.ts";

const TITLE = "Keep the hat, and the scarf";

export const STAGES = {
  github: { tools: ["gh"], open: openGitHub },
  gitlab: { tools: ["glab"], open: openGitLab },
  gitea: { tools: ["gitea", "tea"], open: openGitea },
};

async function openGitHub(box) {
  const shop = (await startLocalGitHub(box)).addRepository("acme/shop");
  return {
    source: { repoPath: box.root, remote: "origin", slug: "acme/shop" },
    openIssue({ comment, ...fields }) {
      const issue = shop.openIssue(fields);
      issue.comment("reviewer", comment);
      return issue;
    },
    openRequest(branch) {
      const pull = shop.openPullRequest(branch, { draft: true, title: TITLE });
      return {
        number: pull.number,
        get headSha() {
          return pull.headSha;
        },
        push: () => pull.push(),
        startJob() {
          pull.check("test", "IN_PROGRESS");
          return (passes, log) => pull.check("test", passes ? "SUCCESS" : "FAILURE", { log });
        },
        requestChanges: (body) =>
          pull.review("reviewer", "CHANGES_REQUESTED", { threads: [{ body, path: "hat.txt" }] }),
        approve: () => pull.review("reviewer", "APPROVED"),
        label: (name) => pull.label(name),
        merge: () => pull.merge(),
      };
    },
  };
}

function openGitLab(box) {
  const gitlab = new LocalGitLab(box);
  const shop = gitlab.addProject();
  return {
    source: { repoPath: box.root, remote: "origin", slug: `${gitlab.host}/${shop.fullPath}` },
    openIssue: (fields) => shop.openIssue(fields),
    openRequest: (branch) => shop.openRequest(branch, { title: `Draft: ${TITLE}` }),
  };
}

async function openGitea(box) {
  const gitea = await LocalGitea.start();
  box.defer(() => gitea[Symbol.asyncDispose]());
  const stage = await giteaStage(gitea, box);
  return { ...stage, openRequest: (branch) => stage.openRequest(branch, `WIP: ${TITLE}`) };
}
