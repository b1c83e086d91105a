import type { RuntimeInfo } from "../runtime.ts";
import { DEFAULT_MODEL, modelProblem } from "./providers.ts";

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
  loadDriver: async () => (await import("./driver.ts")).DRIVER,
};
