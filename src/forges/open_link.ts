/** The command that shows a link in the user's browser. */
export function openLinkCommand(url: string): string[] {
  return [Deno.build.os === "darwin" ? "open" : "xdg-open", url];
}
