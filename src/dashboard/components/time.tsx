import type { FC } from "hono/jsx";
import { formatAge } from "../../platform/clock.ts";

const LOCAL_TIME = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

function localTime(time: string): string {
  const date = new Date(time);
  return Number.isNaN(date.getTime()) ? time : LOCAL_TIME.format(date);
}

/** In the time zone of the machine that PABLO runs on. */
export const Time: FC<{ at: string }> = ({ at }) => <time datetime={at}>{localTime(at)}</time>;

export const Age: FC<{ of: string; now: Date }> = ({ of, now }) => (
  <time datetime={of} title={localTime(of)}>{formatAge(of, now)}</time>
);
