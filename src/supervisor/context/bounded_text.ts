const CUT = "[truncated]";
const COMMENT_LIMIT = 1500;
const BETWEEN = "\n\n";

/** At most `limit` UTF-16 units, with a mark where the rest was. No character is split. */
export function truncate(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, limit - CUT.length - 1).replace(/[\uD800-\uDBFF]$/, "")} ${CUT}`;
}

/** Joins the last entries that fit. The latest are kept because they are what the agent was launched for. */
export function latestThatFit(entries: readonly string[], limit: number, separator = BETWEEN): string {
  const whole = entries.join(separator);
  if (whole.length <= limit) return whole;
  const kept: string[] = [];
  let room = limit - CUT.length;
  for (const entry of entries.toReversed()) {
    room -= entry.length + separator.length;
    if (room < 0) break;
    kept.unshift(entry);
  }
  return kept.length > 0 ? [CUT, ...kept].join(separator) : truncate(entries.at(-1) ?? "", limit);
}

export function formatComment(comment: { author: string; at: string; body: string; url?: string }): string {
  const { author, at, body, url } = comment;
  return `${author}, ${at}${url ? `, ${url}` : ""}:\n${truncate(body.trim(), COMMENT_LIMIT)}`;
}

/** Joins the parts that are not empty. */
export function paragraphs(...parts: string[]): string {
  return parts.filter(Boolean).join(BETWEEN);
}

/** Nothing when the body is empty. */
export function section(title: string, body: string): string {
  return body && paragraphs(`## ${title}`, body);
}
