import * as z from "zod";

const Node = z.object({
  type: z.string().catch(""),
  text: z.string().catch(""),
  attrs: z.record(z.string(), z.unknown()).catch({}),
  marks: z.array(z.object({ type: z.string(), attrs: z.object({ href: z.string() }).optional().catch(undefined) }))
    .catch([]),
  content: z.array(z.unknown()).catch([]),
});
type Node = z.infer<typeof Node>;

const INLINE_TYPES = ["text", "hardBreak", "mention", "emoji", "status", "date", "inlineCard", "mediaInline"];

/** Atlassian Document Format as Markdown. A string passes through, and an unknown node gives the text inside it. */
export function flattenRichText(value: unknown): string {
  if (typeof value === "string") return value;
  const node = Node.safeParse(value).data;
  return node ? render(node).trim() : "";
}

function render(node: Node): string {
  const children = node.content.flatMap((child) => Node.safeParse(child).data ?? []);
  const attribute = (name: string): string => String(node.attrs[name] ?? "");
  const separator = children.some(({ type }) => INLINE_TYPES.includes(type)) ? "" : "\n\n";
  const inner = (between = separator): string => children.map(render).filter(Boolean).join(between);
  const list = (marker: (index: number) => string): string =>
    children.map((item, index) => hanging(marker(index), render(item))).join("\n");

  switch (node.type) {
    case "text":
      return markedText(node);
    case "hardBreak":
      return "\n";
    case "rule":
      return "---";
    case "heading":
      return `${"#".repeat(Math.min(Math.max(Number(node.attrs.level) || 1, 1), 6))} ${inner()}`;
    case "codeBlock":
      return `\`\`\`${attribute("language")}\n${inner()}\n\`\`\``;
    case "blockquote":
      return inner().replace(/^/gm, "> ");
    case "bulletList":
    case "taskList":
    case "decisionList":
      return list(() => "- ");
    case "orderedList":
      return list((index) => `${(Number(node.attrs.order) || 1) + index}. `);
    case "listItem":
    case "table":
      return inner("\n");
    case "taskItem":
      return `[${node.attrs.state === "DONE" ? "x" : " "}] ${inner()}`;
    case "tableRow":
      return `| ${children.map((cell) => render(cell).replace(/\n+/g, " ")).join(" | ")} |`;
    case "expand":
    case "nestedExpand":
      return `${attribute("title")}\n${inner()}`.trim();
    case "date":
      return new Date(Number(node.attrs.timestamp)).toJSON()?.slice(0, 10) ?? "";
    case "media":
    case "mediaInline":
      return `[attachment${node.attrs.alt ? `: ${attribute("alt")}` : ""}]`;
    default:
      // Mentions, emoji, statuses and link cards keep their text in an attribute.
      return inner() || node.text || attribute("text") || attribute("shortName") || attribute("url");
  }
}

function markedText({ text, marks }: Node): string {
  const has = (type: string): boolean => marks.some((mark) => mark.type === type);
  // Struck-out text is a withdrawn requirement, so that mark must survive.
  const shown = has("code") ? `\`${text}\`` : has("strike") ? `~~${text}~~` : text;
  const href = marks.find(({ type }) => type === "link")?.attrs?.href;
  return href && href !== text ? `[${shown}](${href})` : shown;
}

function hanging(marker: string, text: string): string {
  return marker + text.replaceAll("\n", `\n${" ".repeat(marker.length)}`);
}
