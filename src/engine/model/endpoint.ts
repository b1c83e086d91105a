import { realPath } from "../../platform/files.ts";
import { absolutePath, type Host } from "../../platform/host.ts";
import { SetupError } from "../setup_error.ts";
import { type ApiKeys, type OtherSecrets, readKeys } from "./keys.ts";
import {
  DEFAULT_MODEL,
  modelProblem,
  PROVIDER_NAMES,
  type ProviderName,
  PROVIDERS,
  type REASONING_EFFORTS,
  SERVER_KEY_VARIABLE,
  splitModelId,
} from "./providers.ts";

/** What the user asked for. Whatever is left out comes from the environment. */
export interface EndpointChoice {
  provider?: ProviderName;
  baseUrl?: string;
  model?: string;
  envFile?: string;
  reasoningEffort?: typeof REASONING_EFFORTS[number];
  reasoningBudget?: number;
  secrets?: OtherSecrets;
  /** A deployment's credential, in place of the provider's usual variable. */
  key?: { name: string; value: string };
}

export interface Endpoint {
  /** Null for any other OpenAI-compatible server. */
  provider: ProviderName | null;
  label: string;
  baseUrl: string;
  model: string;
  keyVariable: string;
  keys: ApiKeys;
  /** The real paths of the files that secrets were read from. */
  keyFiles: string[];
  /** Added to the body of each request. */
  reasoningFields: Record<string, unknown>;
}

/** Settles where requests go and with which key. It contacts nothing. */
export function resolveEndpoint(host: Host, choice: EndpointChoice): Endpoint {
  const id = choice.model ?? (host.env.PABLO_MODEL || DEFAULT_MODEL);
  const problem = modelProblem(id);
  if (problem) throw new SetupError("invalid_arguments", `Cannot use the model "${id}": ${problem}`);
  const { provider: prefix, model } = splitModelId(id);
  if (prefix && choice.provider && prefix !== choice.provider) {
    throw new SetupError("invalid_arguments", `Cannot use the model "${id}": --provider says ${choice.provider}`);
  }
  if (prefix && !choice.provider && choice.baseUrl !== undefined) {
    const hint = `Drop the prefix, or add --provider ${prefix} to send that provider's key to the address.`;
    throw new SetupError("invalid_arguments", `Cannot use the model "${id}" with --base-url`, hint);
  }
  // An address or a provider chosen for this run sets aside both of the environment's.
  const chosen = choice.provider ?? prefix;
  const fromEnvironment = chosen === undefined && choice.baseUrl === undefined;
  const named = fromEnvironment ? providerInEnvironment(host) : chosen;
  const address = fromEnvironment ? host.env.PABLO_BASE_URL || undefined : choice.baseUrl;

  const envFile = choice.envFile ?? (host.env.PABLO_ENV_FILE || undefined);
  const { key, secrets } = choice;
  const found = readKeys(host, envFile, secrets);
  const keys = key ? { ...found, get: () => key.value } : found;
  const provider = named ?? (address === undefined ? providerWithKey(keys) : null);
  const baseUrl = address === undefined && provider ? PROVIDERS[provider].baseUrl : checkedAddress(address ?? "");
  const usualVariable = provider ? PROVIDERS[provider].keyVariable : SERVER_KEY_VARIABLE;
  const keyVariable = key ? `the credential "${key.name}"` : usualVariable;
  const reasoning = reasoningFields(provider, choice);
  checkKey(keys, keyVariable, provider);
  return {
    provider,
    label: provider && address === undefined ? PROVIDERS[provider].label : new URL(baseUrl).host,
    baseUrl,
    model,
    keyVariable,
    keys,
    keyFiles: [...envFile === undefined ? [] : [realPath(absolutePath(host, envFile))], ...secrets?.files ?? []],
    reasoningFields: reasoning,
  };
}

function providerInEnvironment({ env }: Host): ProviderName | undefined {
  const provider = PROVIDER_NAMES.find((name) => name === env.PABLO_PROVIDER);
  if (provider || !env.PABLO_PROVIDER) return provider;
  throw new SetupError(
    "invalid_configuration",
    `Cannot use PABLO_PROVIDER "${env.PABLO_PROVIDER}": choose from ${PROVIDER_NAMES.join(", ")}`,
  );
}

function providerWithKey(keys: ApiKeys): ProviderName {
  const provider = PROVIDER_NAMES.find((name) => keys.get(PROVIDERS[name].keyVariable));
  if (provider) return provider;
  const variables = PROVIDER_NAMES.map((name) => PROVIDERS[name].keyVariable).join(" or ");
  throw new SetupError(
    "credential_unavailable",
    "Cannot call a model: no provider's key is set",
    `Set ${variables}, or name a server of your own with --base-url or PABLO_BASE_URL.`,
  );
}

function checkKey(keys: ApiKeys, variable: string, provider: ProviderName | null): void {
  const key = keys.get(variable);
  if (key === undefined ? provider === null : /^[!-~]+$/.test(key)) return;
  throw new SetupError(
    "credential_unavailable",
    `Cannot call a model: ${variable} ${key ? "holds a space or a character that no key has" : "is not set"}`,
    "Set it in the environment, or in the file that --env-file or PABLO_ENV_FILE names.",
  );
}

function checkedAddress(address: string): string {
  const url = URL.parse(address);
  // This one is not quoted back, as it may hold a key.
  if (address.includes("@") || url?.search) {
    throw new SetupError(
      "invalid_arguments",
      "Cannot use the base URL: it holds a user name, a password or a query",
      `Put the key in ${SERVER_KEY_VARIABLE}.`,
    );
  }
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new SetupError(
      "invalid_arguments",
      `Cannot use the base URL "${address}": it is not an http or https address`,
      "Give one such as http://localhost:11434/v1",
    );
  }
  return url.origin + url.pathname.replace(/(\/chat\/completions)?\/*$/, "");
}

function reasoningFields(provider: ProviderName | null, choice: EndpointChoice): Record<string, unknown> {
  const { reasoningEffort: effort, reasoningBudget: budget } = choice;
  if (budget === undefined) {
    if (effort === undefined || effort === "provider_default") return {};
    return provider ? { reasoning: { effort } } : { reasoning_effort: effort };
  }
  if (effort !== undefined) {
    throw new SetupError("invalid_arguments", "Cannot use --reasoning-effort together with --reasoning-budget-tokens");
  }
  if (provider) return { reasoning: { max_tokens: budget } };
  throw new SetupError(
    "invalid_arguments",
    "Cannot use --reasoning-budget-tokens: the OpenAI request format has no field for it",
    "Use --reasoning-effort, or add --provider if the server passes requests on to one.",
  );
}
