import type { At } from "../forge.ts";
import { GraphqlClient } from "./graphql.ts";
import { DEFAULT_HOST } from "./links.ts";

const QUERY = `query Access($owner: String!, $name: String!) {
  repository(owner: $owner, name: $name) { pullRequests(last: 10) { nodes { commits(last: 1) { nodes { commit {
    statusCheckRollup { contexts(first: 20) { nodes { ... on CheckRun { name } } } }
    checkSuites(first: 5) { nodes { workflowRun { databaseId } } }
  } } } } } }
}`;

/** Reads the checks of the latest pull requests, which a fine-grained token may not do. */
export async function findAccessGap({ host, repository }: At): Promise<{ message: string; hint: string } | null> {
  // The probe of gh reports a login or a server that does not work at all.
  const answer = await new GraphqlClient(host, repository).askPartial({ query: QUERY }).catch(() => null);
  const refusal = answer?.errors.find(({ message }) => /not accessible by/i.test(message));
  if (!refusal) return null;
  const names = repository.host === DEFAULT_HOST
    ? ["GH_TOKEN", "GITHUB_TOKEN"]
    : ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];
  const variable = names.find((name) => host.env[name]);
  const token = variable ? `the token in ${variable}` : "the token that gh is logged in with";
  return {
    message: `${token} cannot read the checks of ${repository.owner}/${repository.name}: ${refusal.message}`,
    hint:
      `A fine-grained token cannot. ${variable ? `Unset ${variable}, or put` : "Use"} a classic one with the repo ` +
      `scope${variable ? " in it" : `, or run: gh auth login --hostname ${repository.host} --web`}`,
  };
}
