import type { FC } from "hono/jsx";
import type { Cache } from "../../tasks/task.ts";
import { OutsideLink } from "../components/controls.tsx";
import { Card } from "../components/panels.tsx";
import { Time } from "../components/time.tsx";

export const FailingChecksCard: FC<{ cached: Cache | undefined }> = ({ cached }) => {
  // After a push or a re-run, the cached failures are out of date: those checks are running again.
  if (!cached?.failing_checks || (cached.ci !== "red" && cached.ci !== "blocked")) return null;
  return (
    <Card id="checks" title="Failing checks">
      <ul class="list facts">
        {cached.failing_checks.map(({ name, state, url }) => (
          <li>
            <div class="spread">
              <OutsideLink url={url}>{name}</OutsideLink>
              <span class="badge bad">{state.toLowerCase().replaceAll("_", " ")}</span>
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
};

export const ReviewsCard: FC<{ cached: Cache | undefined }> = ({ cached }) => {
  if (!cached?.pr || !cached.standing_reviews) return null;
  return (
    <Card
      id="reviews"
      title="Reviews"
      aside={cached.pr.url && (
        <span class="link">
          <OutsideLink url={cached.pr.url}>Read them</OutsideLink>
        </span>
      )}
    >
      <ul class="list">
        {cached.standing_reviews.map(({ author, state, at, is_earlier: isEarlier }) => (
          <li>
            <div class="spread">
              <span>{author ?? "a deleted account"}</span>
              <span class={`badge ${state !== "approved" ? "warn" : isEarlier ? "neutral" : "good"}`}>
                {state.replace("-", " ")}
              </span>
            </div>
            <p class="detail">
              <Time at={at} />
              {isEarlier && " · in an earlier round"}
            </p>
          </li>
        ))}
      </ul>
    </Card>
  );
};
