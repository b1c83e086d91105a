import type { EditorTheme, MarkdownTheme } from "@earendil-works/pi-tui";

export type Paint = (style: "bold" | "dim" | "red" | "green" | "yellow" | "cyan", text: string) => string;

export function markdownTheme(paint: Paint): MarkdownTheme {
  const [bold, dim, cyan] = [styled(paint, "bold"), styled(paint, "dim"), styled(paint, "cyan")];
  const plain = (text: string): string => text;
  return {
    heading: (text) => bold(cyan(text)),
    link: cyan,
    linkUrl: dim,
    code: styled(paint, "yellow"),
    codeBlock: plain,
    codeBlockBorder: dim,
    quote: plain,
    quoteBorder: dim,
    hr: dim,
    listBullet: cyan,
    bold,
    italic: plain,
    strikethrough: dim,
    underline: plain,
  };
}

export function editorTheme(paint: Paint): EditorTheme {
  const [dim, cyan] = [styled(paint, "dim"), styled(paint, "cyan")];
  return {
    borderColor: dim,
    selectList: { selectedPrefix: cyan, selectedText: cyan, description: dim, scrollInfo: dim, noMatch: dim },
  };
}

function styled(paint: Paint, style: Parameters<Paint>[0]): (text: string) => string {
  return (text) => paint(style, text);
}
