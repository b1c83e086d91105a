export interface Provider {
  label: string;
  baseUrl: string;
  keyVariable: string;
  /** A path that costs nothing and answers only to a valid key. */
  probePath: string;
  /** Added to a request for one of Anthropic's models, which cache a prompt only when asked to. */
  cachingFields: Record<string, unknown>;
}

/** In order of preference, when both keys are set and nothing names a provider. */
export const PROVIDERS = {
  vercel: {
    label: "Vercel AI Gateway",
    baseUrl: "https://ai-gateway.vercel.sh/v1",
    keyVariable: "AI_GATEWAY_API_KEY",
    probePath: "/credits",
    cachingFields: { providerOptions: { gateway: { caching: "auto" } } },
  },
  openrouter: {
    label: "OpenRouter",
    baseUrl: "https://openrouter.ai/api/v1",
    keyVariable: "OPENROUTER_API_KEY",
    probePath: "/key",
    cachingFields: { cache_control: { type: "ephemeral" } },
  },
} as const satisfies Record<string, Provider>;

export type ProviderName = keyof typeof PROVIDERS;

export const PROVIDER_NAMES = Object.keys(PROVIDERS) as ProviderName[];

/** The key for a server that is neither provider. Theirs are never sent to one. */
export const SERVER_KEY_VARIABLE = "PABLO_API_KEY";

export const DEFAULT_MODEL = "anthropic/claude-sonnet-5.5";

export const REASONING_EFFORTS = [
  "provider_default",
  "none",
  "minimal",
  "low",
  "medium",
  "high",
  "xhigh",
  "max",
] as const;

/** Splits `openrouter:openai/gpt-5`. Other colons belong to the id, as in `qwen3:8b`. */
export function splitModelId(id: string): { provider: ProviderName | undefined; model: string } {
  const provider = PROVIDER_NAMES.find((name) => id.startsWith(`${name}:`));
  return { provider, model: provider ? id.slice(provider.length + 1) : id };
}

export function modelProblem(id: string): string | null {
  return /^\S+$/.test(splitModelId(id).model)
    ? null
    : `the built-in runtime takes an id such as "${DEFAULT_MODEL}", with or without "vercel:" or "openrouter:" before it`;
}
