import { BACKEND_NAMES, type BackendName, backendProblem, BACKENDS, FALLBACK_BACKEND } from "../backends/registry.ts";
import { readSettingsFile } from "../config/settings_file.ts";
import { PabloError, UsageError } from "../platform/errors.ts";
import { pathExists } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { findProgram } from "../platform/program.ts";
import { RUNTIME_NAMES, type RuntimeName, RUNTIMES } from "../runtimes/registry.ts";

/** What the user asked of an installation. Whatever is left out stays as it is. */
export interface Choices {
  runtime?: RuntimeName;
  backend?: BackendName;
  model?: string;
  port?: number;
  web?: boolean;
  scheduler?: boolean;
  completion?: boolean;
}

/** What the machine has, and what `config.yaml` itself says, whatever the environment overrides. */
export interface InstallSituation {
  isFirst: boolean;
  runtime: RuntimeName | undefined;
  backend: BackendName | undefined;
  /** In order of preference. */
  foundRuntimes: RuntimeName[];
  foundBackends: BackendName[];
}

/** Settings for a first installation, more cautious than the built-in defaults. */
const FIRST_SETTINGS = { "sync.interval_minutes": 720, "ci.ignore_checks": ["approval"] };

export function readSituation(host: Host): InstallSituation {
  const { settings } = readSettingsFile(host.paths.config, "global");
  const isFound = (program: string | null): boolean => program !== null && findProgram(host, program) !== null;
  return {
    isFirst: !pathExists(host.paths.config),
    runtime: RUNTIME_NAMES.find((name) => name === settings.get("agent_runtime")?.value),
    backend: BACKEND_NAMES.find((name) => name === settings.get("agent_backend")?.value),
    foundRuntimes: RUNTIME_NAMES.filter((name) => isFound(RUNTIMES[name].program)),
    foundBackends: BACKEND_NAMES.filter((name) => isFound(BACKENDS[name].program(host.env))),
  };
}

export function runtimeAfter(situation: InstallSituation, choices: Choices): RuntimeName {
  const found = situation.isFirst ? situation.foundRuntimes[0] : undefined;
  return choices.runtime ?? situation.runtime ?? found ?? RUNTIME_NAMES[0];
}

/** Model ids differ between runtimes, so the default model is chosen anew with the runtime. */
export function needsModel(situation: InstallSituation, choices: Choices): boolean {
  return situation.isFirst || runtimeAfter(situation, choices) !== (situation.runtime ?? RUNTIME_NAMES[0]);
}

export function suitableBackends(situation: InstallSituation, runtime: RuntimeName): BackendName[] {
  return situation.foundBackends.filter((backend) => BACKENDS[backend].runs(runtime));
}

/** The keys to set in `config.yaml`. Throws for choices that cannot work. */
export function settingsFor(situation: InstallSituation, choices: Choices): Record<string, unknown> {
  const runtime = runtimeAfter(situation, choices);
  // With no backend found the key stays unset, so that the default one is used as soon as it is installed.
  const backend = choices.backend ?? (situation.isFirst ? suitableBackends(situation, runtime)[0] : undefined);
  refuseImpossiblePair(backend ?? situation.backend ?? BACKEND_NAMES[0], runtime);
  const modelProblem = choices.model === undefined ? null : RUNTIMES[runtime].modelProblem(choices.model);
  if (modelProblem) throw new UsageError(`Cannot use the model "${choices.model}": ${modelProblem}`);
  const settings = {
    agent_runtime: situation.isFirst ? runtime : choices.runtime,
    agent_backend: backend,
    default_model: choices.model ?? (needsModel(situation, choices) ? RUNTIMES[runtime].offeredModels[0] : undefined),
    dashboard_port: choices.port,
    shell_completion: choices.completion,
    ...situation.isFirst && FIRST_SETTINGS,
  };
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}

function refuseImpossiblePair(backend: BackendName, runtime: RuntimeName): void {
  const problem = backendProblem(backend, runtime);
  if (!problem) return;
  throw new PabloError(`Cannot install: ${problem}`, {
    hint: `Choose another backend: pablo system:install --runtime ${runtime} --backend ${FALLBACK_BACKEND}`,
  });
}
