import { GITHUB } from "../../forges/github/about.ts";
import { fetchGitHubIssue } from "../../forges/github/issues.ts";
import { forgeIssues } from "../forge_issues.ts";

export const github = forgeIssues(GITHUB, async (host, repository, number) => {
  const { url, title, state, body, labels, comments } = await fetchGitHubIssue(host, repository, number);
  const fields = { Labels: labels?.nodes.map(({ name }) => name).join(", ") ?? "" };
  return { url, title, status: state, fields, description: body, comments: comments.nodes };
});
