import type { At } from "../forge.ts";
import { fullPathOf } from "./glab.ts";
import { GitLabClient, HiddenProjectError } from "./graphql.ts";
import { CI_ACCESS_FIELD, CiAccess } from "./read_merge_requests.ts";

export async function findAccessGap({ host, repository }: At): Promise<{ message: string; hint: string } | null> {
  const path = fullPathOf(repository);
  try {
    const { userPermissions } = await new GitLabClient(host, repository.host).ask(path, CI_ACCESS_FIELD, {}, CiAccess);
    if (userPermissions.readCommitStatus) return null;
    return {
      message: `glab's login cannot read the pipelines of ${path}`,
      hint: "Ask for the Reporter role or a higher one.",
    };
  } catch (error) {
    // The probe of glab reports a login or a server that does not work at all.
    return error instanceof HiddenProjectError ? { message: error.message, hint: error.hint ?? "" } : null;
  }
}
