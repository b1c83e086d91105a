import { attempting } from "../../platform/answer.ts";
import type { At } from "../forge.ts";
import { GiteaClient, repoPath } from "./client.ts";
import { GiteaRefusal } from "./tea.ts";

export function requestReview({ host, repository }: At, number: number, login: string): Promise<"asked" | "refused"> {
  return attempting(`ask ${login} to review pull request #${number}`, async () => {
    const path = repoPath(repository, `pulls/${number}/requested_reviewers?reviewers=${encodeURIComponent(login)}`);
    try {
      await new GiteaClient(host, repository.host).post(path);
      return "asked";
    } catch (error) {
      // A missing pull request is a 404 too, but does not name the user.
      const isRefused = error instanceof GiteaRefusal &&
        (error.status === 422 || (error.status === 404 && error.message.includes(login)));
      if (isRefused) return "refused";
      throw error;
    }
  });
}
