import type { FC } from "hono/jsx";
import { formatDuration } from "../../analytics/figures.ts";
import type { Project } from "../../config/project.ts";
import { lastSuccess } from "../../dispatch/stamps.ts";
import { watcherStatus } from "../../dispatch/watch/health.ts";
import { secondsBetween, timestamp } from "../../platform/clock.ts";
import { Card } from "../components/panels.tsx";
import { Age } from "../components/time.tsx";
import type { Visit } from "../visit.ts";
import { nextPoll } from "./poll_schedule.ts";

export const PollerCard: FC<{ visit: Visit; projects: readonly Project[] }> = (
  { visit: { host, config }, projects },
) => {
  const now = host.now();
  const next = nextPoll(host, config, projects);
  const watching = watcherStatus(host, projects).state === "watching" && "Watching for changes · ";
  const countdown = next && (
    <time data-countdown datetime={timestamp(next)}>in {formatDuration(secondsBetween(now, next))}</time>
  );
  return (
    <Card
      id="poller"
      title="Poller"
      aside={<span class="detail">{watching}{countdown ? <>Next poll {countdown}</> : "Not scheduled"}</span>}
    >
      <ul class="list">
        {projects.map(({ name }) => {
          const last = lastSuccess(host, name, "poll");
          return (
            <li>
              <div class="spread">
                <span>{name}</span>
                <span class="detail">
                  {last
                    ? (
                      <>
                        polled <Age of={timestamp(last)} now={now} />
                      </>
                    )
                    : "never polled"}
                </span>
              </div>
            </li>
          );
        })}
      </ul>
    </Card>
  );
};
