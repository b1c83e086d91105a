import { SECOND_MS } from "../../platform/clock.ts";
import { summaryOf } from "../../platform/errors.ts";
import type { Host } from "../../platform/host.ts";
import { SetupError } from "../setup_error.ts";
import { type Endpoint, type EndpointChoice, resolveEndpoint } from "./endpoint.ts";
import { PROVIDERS } from "./providers.ts";

const PROBE_LIMIT_MS = 10 * SECOND_MS;

export interface ProviderReport {
  ok: boolean;
  /** One line, which never holds a key. */
  detail: string;
  hint?: string;
}

/** Whether a run could start. Nothing is contacted. */
export function inspectProvider(host: Host, choice: EndpointChoice = {}): ProviderReport {
  try {
    const { label, keys, keyVariable } = resolveEndpoint(host, choice);
    return { ok: true, detail: `${label}, ${keys.get(keyVariable) ? `with ${keyVariable}` : "no key"}; not contacted` };
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    return { ok: false, detail: error.message, hint: error.hint };
  }
}

/** Sends one bounded request that checks the address and the key, and calls no model. */
export async function probeProvider(host: Host, choice: EndpointChoice = {}): Promise<ProviderReport> {
  const inspection = inspectProvider(host, choice);
  if (!inspection.ok) return inspection;
  const endpoint = resolveEndpoint(host, choice);
  const { label, keys, keyVariable } = endpoint;
  try {
    const { ok, status, headers } = await ask(endpoint);
    // A sign-in page, or a server's own web interface, answers any path with HTTP 200.
    const isPage = ok && headers.get("content-type")?.includes("html");
    if (ok && !isPage) return { ok: true, detail: `${label} answered` };
    const hint = status === 401 || status === 403 ? `Check ${keyVariable}.` : `Check the address ${endpoint.baseUrl}`;
    return { ok: false, detail: `${label} answered with ${isPage ? "a web page" : `HTTP ${status}`}`, hint };
  } catch (error) {
    const detail = keys.redact(`Cannot reach ${label}: ${summaryOf(error)}`);
    return { ok: false, detail, hint: `Check the network and the address ${endpoint.baseUrl}` };
  }
}

/** The response, without its body. */
async function ask({ provider, baseUrl, keys, keyVariable }: Endpoint): Promise<Response> {
  const key = keys.get(keyVariable);
  const response = await fetch(baseUrl + (provider ? PROVIDERS[provider].probePath : "/models"), {
    headers: key ? { authorization: `Bearer ${key}` } : {},
    redirect: "manual",
    signal: AbortSignal.timeout(PROBE_LIMIT_MS),
  });
  await response.body?.cancel();
  return response;
}
