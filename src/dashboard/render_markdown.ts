import { html } from "hono/html";
import { Marked } from "marked";
import { isWebAddress } from "./links.ts";

const markdown = new Marked({
  // Unrecognised, HTML is escaped like any other text.
  tokenizer: { html: () => undefined, tag: () => undefined },
  renderer: {
    image: ({ raw }) => String(html`${raw}`),
    // False hands a safe link on to the default renderer.
    link: ({ href, raw }) => !isWebAddress(href) && String(html`${raw}`),
    heading({ tokens, depth }): string {
      // The page already has two levels of headings.
      const level = Math.min(depth + 2, 6);
      return `<h${level}>${this.parser.parseInline(tokens)}</h${level}>\n`;
    },
  },
});

/** HTML for a model's Markdown, in which raw HTML, images and links to anything but the web stay text. */
export function renderMarkdown(text: string): string {
  return markdown.parse(text, { async: false });
}
