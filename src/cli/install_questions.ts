import { BACKENDS, FALLBACK_BACKEND } from "../backends/registry.ts";
import { loadConfig } from "../config/load_config.ts";
import {
  type Choices,
  type InstallSituation,
  needsModel,
  readSituation,
  runtimeAfter,
  suitableBackends,
} from "../install/choices.ts";
import { firstFreePort } from "../install/free_port.ts";
import { readInstallRecord } from "../install/install_record.ts";
import { isJobInstalled, schedulerOf } from "../install/services/services.ts";
import { EXIT_INTERRUPTED, PabloError } from "../platform/errors.ts";
import { RUNTIME_NAMES, type RuntimeName, RUNTIMES } from "../runtimes/registry.ts";
import type { Call } from "./command.ts";
import { answerOf } from "./questions.ts";

const ANOTHER_MODEL = "Another model";

/** Fills in what the flags leave out. Without a terminal each question takes its default. */
export async function completeChoices(call: Call, flagged: Choices): Promise<Choices> {
  const situation = readSituation(call.host);
  const choices = { ...flagged };
  const guided = call.flag("guided");
  if (guided) {
    const runtime = choices.runtime ??= await chooseRuntime(call, situation);
    choices.backend ??= await chooseBackend(call, situation, runtime);
  }
  if (needsModel(situation, choices)) choices.model ??= await chooseModel(call, runtimeAfter(situation, choices));
  if (guided) {
    Object.assign(choices, await chooseDashboard(call, choices));
    await confirmSummary(call, situation, choices);
  }
  return choices;
}

async function chooseRuntime(
  call: Call,
  { runtime: configured, foundRuntimes }: InstallSituation,
): Promise<RuntimeName> {
  // A runtime that was chosen before is kept, even if this shell does not find it.
  const names = [...new Set([...configured ? [configured] : [], ...foundRuntimes])];
  const chosen = await select(call, "Which program should run the agents?", names, (name) => RUNTIMES[name].label);
  if (chosen) return chosen;
  const programs = RUNTIME_NAMES.flatMap((name) => RUNTIMES[name].program ?? []);
  throw new PabloError(`Cannot install: no agent runtime is on PATH (${programs.join(", ")})`, {
    hint: `Install one, or name one with --runtime: ${RUNTIME_NAMES.join(", ")}. Nothing was installed.`,
  });
}

async function chooseBackend(
  call: Call,
  situation: InstallSituation,
  runtime: RuntimeName,
): Promise<Choices["backend"]> {
  const found = suitableBackends(situation, runtime);
  const kept = situation.backend && BACKENDS[situation.backend].runs(runtime) ? [situation.backend] : [];
  if (!situation.backend && found.length === 0) return undefined;
  const names = [...new Set([...kept, ...found, FALLBACK_BACKEND])];
  return await select(call, "Where should the agents run?", names, (name) => BACKENDS[name].label);
}

async function chooseModel(call: Call, runtime: RuntimeName): Promise<string | undefined> {
  const { offeredModels, modelProblem } = RUNTIMES[runtime];
  const model = await select(call, "Which model should the agents use?", [...offeredModels, ANOTHER_MODEL], String);
  if (model !== ANOTHER_MODEL) return model;
  const { text } = await import("@clack/prompts");
  const validate = (id = ""): string | undefined => id.trim() ? modelProblem(id.trim()) ?? undefined : "Type an id.";
  return answerOf(await text({ message: "The model's id", validate })).trim();
}

async function chooseDashboard(call: Call, choices: Choices): Promise<Choices> {
  const { host } = call;
  const record = readInstallRecord(host);
  const scheduler = schedulerOf(Deno.build.os);
  if (!(choices.scheduler ?? record.scheduler) || !await scheduler.isUsable(host)) return {};
  const web = choices.web ?? await ask(call, "Keep the dashboard running as a service?", record.web);
  // Once the service is installed, it is what holds the port.
  if (!web || isJobInstalled(host, scheduler, "web")) return { web };
  const port = choices.port ?? (await loadConfig(host)).setting("dashboard_port");
  const free = firstFreePort(port);
  if (free === port) return { web };
  host.warn(`Another program holds port ${port}; port ${free} is free`);
  return await ask(call, `Use port ${free}?`, choices.port === undefined) ? { web, port: free } : { web };
}

async function confirmSummary(call: Call, situation: InstallSituation, choices: Choices): Promise<void> {
  const { backend, model, port, web } = choices;
  const lines = [
    `Runtime:   ${RUNTIMES[runtimeAfter(situation, choices)].label}`,
    `Backend:   ${backend ? BACKENDS[backend].label : "none found; agents run headless"}`,
    `Model:     ${model ?? "as configured"}`,
    `Dashboard: ${web ? `a service${port ? ` on port ${port}` : ""}` : "on demand, with pablo web"}`,
  ];
  call.terminal.print(`${lines.join("\n")}\n`);
  if (await ask(call, "Install PABLO?", true)) return;
  throw new PabloError("Cancelled", { hint: "Nothing was installed.", exitCode: EXIT_INTERRUPTED });
}

/** The first name is the default. */
async function select<Name extends string>(
  { terminal }: Call,
  message: string,
  names: readonly Name[],
  label: (name: Name) => string,
): Promise<Name | undefined> {
  if (!terminal.interactive || names.length < 2) return names[0];
  const prompts = await import("@clack/prompts");
  const options = names.map((name, value) => ({ value, label: label(name) }));
  return names[answerOf(await prompts.select({ message, options }))];
}

async function ask({ terminal }: Call, message: string, initialValue: boolean): Promise<boolean> {
  if (!terminal.interactive) return initialValue;
  const prompts = await import("@clack/prompts");
  return answerOf(await prompts.confirm({ message, initialValue }));
}
