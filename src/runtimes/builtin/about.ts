import { DEFAULT_MODEL, modelProblem, PROVIDER_NAMES } from "../../engine/model/providers.ts";
import type { RuntimeInfo } from "../runtime.ts";

export const BUILTIN: RuntimeInfo = {
  label: "Built-in runtime",
  program: null,
  minimumVersion: null,
  defaultModel: null,
  offeredModels: [DEFAULT_MODEL, "anthropic/claude-opus-5.5"],
  modelProblem,
  folder: "builtin",
  ownResumeCommand: () => null,
  // It takes each agent straight from the compiler, so there are no files and no second layer of rules.
  loadEmitter: () => Promise.resolve({ emit: () => [], explain: () => "the guard, in process" }),
  loadDriver: async () => (await import("./driver.ts")).driver,
  serviceVariables: ["PABLO_ENV_FILE", "PABLO_PROVIDER", "PABLO_BASE_URL", "PABLO_MODEL"],
  async checkProvider(host, { contact, provider, ...rest }) {
    const { inspectProvider, probeProvider } = await import("../../engine/model/probe_provider.ts");
    const choice = { ...rest, provider: PROVIDER_NAMES.find((name) => name === provider) };
    const { ok, detail, hint = null } = await (contact ? probeProvider : inspectProvider)(host, choice);
    return { ok, message: detail, hint };
  },
};
