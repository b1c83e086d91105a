import { mergeFields } from "./merge_state.ts";
import { isFinished } from "./pull_request.ts";

/** An error that GitHub itself would give. Any other error in a resolver fails the test. */
export function refusal(type, message) {
  return Object.assign(new Error(message), { type });
}

function notFound(what) {
  throw refusal("NOT_FOUND", `Could not resolve to ${what}.`);
}

export function actorNode(login) {
  if (login === null) return null;
  return { __typename: login.endsWith("[bot]") ? "Bot" : "User", id: `U_${login}`, login: login.replace("[bot]", "") };
}

export function repositoryNode(repository, slug) {
  if (!repository) notFound(`a Repository with the name '${slug}'`);
  const { id, name, owner, url, issues, pullRequests } = repository;
  const issue = (number) => issues.filter((one) => one.number === number).map(issueNode)[0];
  const pull = (number) => pullRequests.filter((one) => one.number === number).map(pullRequestNode)[0];
  return {
    ...{ id, name, url, nameWithOwner: repository.slug, hasIssuesEnabled: true, viewerPermission: "WRITE" },
    owner: { __typename: "Organization", login: owner },
    planFeatures: { draftPullRequests: repository.allowsDrafts },
    defaultBranchRef: { name: "main" },
    issue: ({ number }) => issue(number) ?? notFound(`an Issue with the number of ${number}`),
    pullRequest: ({ number }) => pull(number) ?? notFound(`a PullRequest with the number of ${number}`),
    issueOrPullRequest: ({ number }) =>
      issue(number) ?? pull(number) ?? notFound(`an issue or pull request with the number of ${number}`),
    issues: (args) => listed(issues, args).map(issueNode),
    pullRequests: (args) => listed(pullRequests, args).map(pullRequestNode),
  };
}

function listed(items, { states, headRefName, baseRefName, orderBy }) {
  const chosen = items.filter(({ state, branch, base }) =>
    (states ?? [state]).includes(state) && (headRefName ?? branch) === branch && (baseRefName ?? base) === base
  );
  return orderBy?.direction === "DESC" ? chosen.reverse() : chosen;
}

function commentNodes(comments, url) {
  return comments.map((one, index) => ({ ...one, author: actorNode(one.author), url: `${url}-${index + 1}` }));
}

function conversationFields({ number, title, body, state, url, createdAt, author, labels, comments }) {
  return {
    ...{ number, title, body, state, url, createdAt, closed: state !== "OPEN", author: actorNode(author) },
    labels: () => labels.map((name) => ({ name })),
    comments: () => commentNodes(comments, `${url}#issuecomment`),
  };
}

export function issueNode(issue) {
  return { __typename: "Issue", id: issue.id, ...conversationFields(issue) };
}

export function pullRequestNode(pull) {
  const { id, repository, isDraft, closedAt, mergeable, isInMergeQueue, brokenField, fork, url, headSha } = pull;
  const shownSha = pull.staleHead ?? headSha;
  return {
    ...{ __typename: "PullRequest", id, isDraft, closedAt, mergeable, isInMergeQueue, brokenField },
    ...conversationFields(pull),
    ...mergeFields(pull),
    brokenMessage: pull.brokenMessage,
    mergedAt: pull.state === "MERGED" ? closedAt : null,
    baseRefName: pull.base,
    headRefName: pull.branch,
    headRefOid: shownSha,
    headRef: pull.state === "MERGED"
      ? null
      : { name: pull.branch, target: { __typename: "Commit", ...commitNode(pull, headSha) } },
    isCrossRepository: fork !== null,
    headRepository: () => repositoryNode(repository),
    headRepositoryOwner: actorNode(fork ?? repository.owner),
    // As on GitHub, neither a check nor a resolved thread moves it.
    updatedAt: () =>
      [pull, ...pull.events, ...pull.reviews, ...pull.comments].map(({ createdAt }) => createdAt).sort().at(-1),
    statusCheckRollup: () => commitNode(pull, shownSha).statusCheckRollup,
    commits: () => [{ commit: commitNode(pull, shownSha) }],
    reviews: () => reviewNodes(pull),
    latestReviews: () => [...new Map(reviewNodes(pull).map((review) => [review.author?.login, review])).values()],
    reviewThreads: () => pull.threads.map((thread, index) => threadNode(thread, `${url}#discussion_r${index + 1}`)),
    timelineItems: ({ itemTypes }) =>
      pull.events.filter(({ __typename }) =>
        itemTypes?.some((type) => type.replaceAll("_", "") === __typename.toUpperCase()) ?? true
      ),
  };
}

function reviewNodes({ reviews, url }) {
  return commentNodes(reviews, `${url}#pullrequestreview`)
    .map((review) => ({ ...review, submittedAt: review.state === "PENDING" ? null : review.createdAt }));
}

export function threadNode({ id, path, line, outdated, isResolved, comments }, url) {
  return {
    ...{
      __typename: "PullRequestReviewThread",
      id,
      path,
      isResolved,
      isOutdated: outdated,
      line: outdated ? null : line,
      originalLine: line,
    },
    comments: commentNodes(comments, url).map((comment) => ({
      ...comment,
      state: comment.review.state === "PENDING" ? "PENDING" : "SUBMITTED",
      pullRequestReview: comment.review,
    })),
  };
}

function commitNode({ repository, brokenField, brokenMessage }, oid) {
  const contexts = repository.checks.filter(({ sha }) => sha === oid).map((check) => checkNode(repository, check));
  const countsOf = (type) =>
    [...Map.groupBy(
      contexts.filter(({ __typename }) => __typename === type),
      (one) => one.conclusion ?? one.status ?? one.state,
    )]
      .map(([state, { length }]) => ({ state: state === "REQUESTED" ? "PENDING" : state, count: length }));
  contexts.counts = {
    checkRunCountsByState: countsOf("CheckRun"),
    statusContextCountsByState: countsOf("StatusContext"),
  };
  const checkSuites = () => [
    ...repository.idleApps.map((slug) => ({ app: { slug }, status: "QUEUED" })),
    ...repository.runs.filter(({ sha }) => sha === oid).map((run) => suiteNode(repository, run)),
  ];
  return { oid, brokenField, brokenMessage, checkSuites, statusCheckRollup: contexts.length > 0 ? { contexts } : null };
}

function suiteNode(repository, run) {
  const { id, event, workflow: name, file } = run;
  const state = repository.stateOf(run);
  return {
    app: { slug: "github-actions" },
    ...isFinished({ state }) ? { status: "COMPLETED", conclusion: state } : { status: state },
    workflowRun: {
      databaseId: id,
      event,
      url: `${repository.url}/actions/runs/${id}`,
      workflow: { id: `W_${file}`, name },
    },
  };
}

function checkNode(repository, check) {
  const { id, context, state, createdAt, name, run, app } = check;
  if (context) return { __typename: "StatusContext", context, state, createdAt, targetUrl: "https://ci.example/1" };
  return {
    ...{
      __typename: "CheckRun",
      databaseId: id,
      name,
      checkSuite: () => run ? suiteNode(repository, run) : { app: { slug: app } },
    },
    ...isFinished(check) ? { status: "COMPLETED", conclusion: state, completedAt: createdAt } : { status: state },
    startedAt: state === "QUEUED" ? null : createdAt,
    detailsUrl: run ? `${repository.url}/actions/runs/${run.id}/job/${id}` : `https://ci.example/${id}`,
  };
}
