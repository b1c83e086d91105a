import { GITEA } from "../../forges/gitea/about.ts";
import { PabloError } from "../../platform/errors.ts";
import { forgeIssues } from "../forge_issues.ts";

export const gitea = forgeIssues(GITEA, () => Promise.reject(new PabloError("this build has no client for Gitea")));
