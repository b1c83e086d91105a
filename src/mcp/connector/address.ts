import { UsageError } from "../../platform/errors.ts";

export const CONNECTOR_PORT = 7463;

/** Whether a code or token sent there is safe from the network. */
export function isPrivateInTransit({ protocol, hostname }: URL): boolean {
  return protocol === "https:" || (protocol === "http:" && ["127.0.0.1", "localhost", "[::1]"].includes(hostname));
}

/** The origin of `--public-url`, which may also be typed as the client is given it, with `/mcp`. */
export function publicOrigin(typed: string): string {
  const url = URL.parse(typed);
  if (url && isPrivateInTransit(url) && /^\/(mcp\/?)?$/.test(url.href.replace(url.origin, ""))) return url.origin;
  throw new UsageError(
    `Cannot serve at "${typed}": --public-url takes an https address with no path`,
    "Give the tunnel or proxy a name of its own, such as https://pablo.example.com",
  );
}
