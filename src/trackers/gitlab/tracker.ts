import { GITLAB } from "../../forges/gitlab/about.ts";
import { forgeIssues } from "../forge_issues.ts";

export const gitlab = forgeIssues(GITLAB, async (host, repository, number) => {
  const { fetchGitLabIssue } = await import("../../forges/gitlab/issues.ts");
  const { webUrl, title, state, description, labels, notes } = await fetchGitLabIssue(host, repository, number);
  return {
    url: webUrl,
    title,
    status: state,
    fields: { Labels: labels.map((label) => label.title).join(", ") },
    description: description ?? "",
    comments: notes.map(({ author, createdAt, body }) => ({
      author: author?.username ?? "ghost",
      at: createdAt,
      body,
    })),
  };
});
