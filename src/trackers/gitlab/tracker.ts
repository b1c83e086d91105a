import { GITLAB } from "../../forges/gitlab/about.ts";
import { PabloError } from "../../platform/errors.ts";
import { forgeIssues } from "../forge_issues.ts";

export const gitlab = forgeIssues(GITLAB, () => Promise.reject(new PabloError("this build has no client for GitLab")));
