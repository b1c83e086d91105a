import { GITEA } from "../../forges/gitea/about.ts";
import { forgeIssues } from "../forge_issues.ts";

export const gitea = forgeIssues(GITEA, async (host, repository, number) => {
  const { fetchGiteaIssue } = await import("../../forges/gitea/issues.ts");
  const { html_url: url, title, state, body, labels, comments } = await fetchGiteaIssue(host, repository, number);
  return { url, title, status: state, fields: { Labels: labels.join(", ") }, description: body, comments };
});
