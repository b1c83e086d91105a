const LOOPBACK_NAMES = ["127.0.0.1", "localhost"];

/** Whether the `Host` header names this dashboard. It stops a web page that points its own domain at 127.0.0.1. */
export function isTrustedHost(header: string | undefined, trustedNames: readonly string[]): boolean {
  const name = header?.match(/^(\[[^\]]+\]|[^:]+)(?::\d+)?$/)?.[1];
  return name !== undefined && [...LOOPBACK_NAMES, ...trustedNames].map(comparable).includes(comparable(name));
}

/** Whether a page of the dashboard itself sent this POST. */
export function isSameOriginPost({ method, headers }: Request): boolean {
  const host = headers.get("host")?.toLowerCase();
  // A proxy in front of a trusted name may add TLS.
  const isOwnOrigin = [`http://${host}`, `https://${host}`].includes(headers.get("origin") ?? "");
  // Browsers leave Sec-Fetch-Site out over plain HTTP to any name but loopback.
  return method === "POST" && isOwnOrigin && (headers.get("sec-fetch-site") ?? "same-origin") === "same-origin";
}

function comparable(name: string): string {
  return name.toLowerCase().replace(/^\[|\]$/g, "");
}
