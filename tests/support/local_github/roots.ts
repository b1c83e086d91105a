import { actorNode, issueNode, pullRequestNode, refusal, repositoryNode, threadNode } from "./nodes.ts";

const NO_DRAFTS = "Draft pull requests are not supported in this repository.";
const NODES = { I: issueNode, PR: pullRequestNode, PRRT: threadNode };

function findById(github, id) {
  const found = github.repositories.flatMap((
    { issues, pullRequests },
  ) => [...issues, ...pullRequests, ...pullRequests.flatMap(({ threads }) => threads)]).find((one) => one.id === id);
  if (!found) throw refusal("NOT_FOUND", `Could not resolve to a node with the global id of '${id}'`);
  return found;
}

export function queryRoot(github, host) {
  return {
    viewer: actorNode(github.viewer),
    rateLimit: {
      cost: 1,
      limit: 5000,
      remaining: github.remainingPoints,
      resetAt: github.time(+github.now() + 1_800_000),
    },
    repository: ({ owner, name }) =>
      repositoryNode(github.findRepository(host, `${owner}/${name}`), `${owner}/${name}`),
    node: ({ id }) => NODES[id.split("_")[0]](findById(github, id)),
  };
}

/** Every mutation is logged, even one that is then refused. */
export function mutationRoot(github) {
  const flip = (action, change) => ({ input }) => {
    const pull = findById(github, input.pullRequestId);
    github.writes.push({ action, repository: pull.repository.slug, number: pull.number });
    if (pull.state !== "OPEN") throw refusal("UNPROCESSABLE", "Pull request is closed");
    if (action === "draft" && (!pull.repository.allowsDrafts || pull.isOffLimits)) {
      const message = `${github.viewer} does not have permission to convert the pull request ${pull.id} to draft.`;
      throw refusal("FORBIDDEN", message);
    }
    change(pull);
    return { pullRequest: pullRequestNode(pull) };
  };
  const mutations = {
    markPullRequestReadyForReview: flip("ready", (pull) => pull.markReady()),
    convertPullRequestToDraft: flip("draft", (pull) => pull.markDraft()),
    createPullRequest: ({ input }) => createPullRequest(github, input),
  };
  const refuse = (action) => () => {
    github.writes.push({ action, repository: null, number: null });
    throw refusal("FORBIDDEN", `The local GitHub does not carry out ${action}`);
  };
  return new Proxy(mutations, { get: (_, name) => mutations[name] ?? refuse(name) });
}

function createPullRequest(github, { repositoryId, headRefName, baseRefName: base, title, body, draft }) {
  const repository = github.repositories.find(({ id }) => id === repositoryId);
  const write = { action: "create", repository: repository.slug, number: null };
  github.writes.push(write);
  const [branch, owner = repository.owner] = headRefName.split(":").reverse();
  const fork = owner === repository.owner ? null : owner;
  if (draft && !repository.allowsDrafts) throw refusal("UNPROCESSABLE", NO_DRAFTS);
  if (repository.remote && !fork && !repository.shaOf(branch)) {
    throw refusal("UNPROCESSABLE", "Head sha can't be blank");
  }
  if (repository.pullRequests.some((one) => one.branch === branch && one.fork === fork && one.state === "OPEN")) {
    throw refusal("UNPROCESSABLE", `A pull request already exists for ${owner}:${branch}.`);
  }
  const pull = repository.openPullRequest(branch, { base, title, body, draft, fork });
  write.number = pull.number;
  return { pullRequest: pullRequestNode(pull) };
}
