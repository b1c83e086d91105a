import { dirname, resolve } from "node:path";
import { stringify } from "smol-toml";
import { isDirectory, realPath } from "../../platform/files.ts";
import { absolutePath, type Host } from "../../platform/host.ts";
import { sha256 } from "../../platform/sha256.ts";
import { credentialUses } from "../credentials.ts";
import { flatten, isLocation, isTable, nest } from "../dotted_keys.ts";
import { Address, type FlagSetting, type Location, type RunPlan } from "../run_options.ts";
import { SetupError } from "../setup_error.ts";
import { type DeploymentFile, DeploymentSettings, describeIssue, readFiles, refusal, valueAt } from "./read_files.ts";

export interface DeploymentRequest {
  file: string;
  root?: string;
  profile?: string;
  /** Absolute paths, by name. */
  bindings: Map<string, string>;
  flags: FlagSetting[];
  /** The keys that a lock may leave open. */
  overridable: readonly string[];
}

export interface SourcedValue {
  key: string;
  value: unknown;
  /** The file, profile or flag that set it, or "default". */
  source: string;
}

export interface Deployment extends RunPlan {
  root: string;
  settings: DeploymentSettings;
  values: SourcedValue[];
  /** Of the settings as written: where the config root and the bindings lie is no part of it. */
  fingerprint: string;
}

type Layered = Map<string, SourcedValue>;

/** Lays the files, the profile and the flags over each other. It reads no secret and contacts nothing. */
export function loadDeployment(host: Host, request: DeploymentRequest): Deployment {
  const entry = absolutePath(host, request.file);
  const root = realPath(request.root === undefined ? dirname(realPath(entry)) : absolutePath(host, request.root));
  if (request.root !== undefined && !isDirectory(root)) {
    throw new SetupError("invalid_arguments", `Cannot use --config-root "${request.root}": there is no such folder`);
  }
  const files = readFiles(host, realPath(entry), root);
  const layered: Layered = new Map();
  for (const { name, values } of files) lay(layered, values.map(([key, value]) => ({ key, value, source: name })));
  for (const layer of profileLayers(files, request.profile)) lay(layered, layer);

  const sourceOf = (key: string): string =>
    [...layered.values()].findLast((set) => `${key}.`.startsWith(`${set.key}.`) || set.key.startsWith(`${key}.`))
      ?.source ?? request.file;
  const fixed = complete(layered, sourceOf);
  for (const flag of request.flags) {
    const isNoChange = valueAt(fixed.options, flag.key.split(".")) === flag.value;
    if (!isNoChange) checkUnlocked(fixed, flag.key, `--${flag.flag}`);
  }
  lay(layered, request.flags.map(({ flag, key, value }) => ({ key: `options.${key}`, value, source: `--${flag}` })));
  const settings = complete(layered, sourceOf);
  const [mistake] = mistakesIn(settings, request);
  if (mistake) throw refusal(sourceOf(mistake[0]), ...mistake);

  const { options, credentials } = settings;
  const locate = (location: Location): string => {
    if (location.base === "binding") return resolve(request.bindings.get(location.name) ?? "", location.path);
    if (location.base !== "workspace") return resolve(root, location.path);
    return resolve(options.run.workspace ? locate(options.run.workspace) : host.cwd, location.path);
  };
  const values = flatten(settings).sort(([a], [b]) => a < b ? -1 : 1)
    .map(([key, value]) => ({ key, value, source: layered.get(key)?.source ?? "default" }));
  const fingerprint = `sha256:${sha256(JSON.stringify(values.map(({ key, value }) => [key, value])))}`;
  return { options, credentials, isDeployed: true, locate, root, settings, values, fingerprint };
}

/** One file that needs no other. */
export function renderDeployment({ values }: Deployment): string {
  return stringify(nest(values));
}

export function checkUnlocked({ deployment }: DeploymentSettings, key: string, what: string): void {
  if (!deployment.locked || deployment.allowed_run_overrides.includes(key)) return;
  const hint = `To allow it, add "${key}" to deployment.allowed_run_overrides.`;
  throw new SetupError("invalid_arguments", `Cannot use ${what}: the deployment is locked`, hint);
}

function lay(layered: Layered, layer: SourcedValue[]): void {
  const changes = layer.filter(({ key, value }) => layered.get(key)?.value !== value);
  for (const outdated of changes.flatMap(({ key }) => displacedBy(key, layered.has(key)))) {
    for (const key of layered.keys()) if (`${key}.`.startsWith(`${outdated}.`)) layered.delete(key);
  }
  for (const set of layer) layered.set(set.key, set);
}

/** TOML cannot unset a key, so a new value drops the earlier keys that cannot go with it. */
function displacedBy(key: string, wasSet: boolean): string[] {
  const beside = (...names: string[]): string[] => names.map((name) => key.replace(/[^.]+$/, name));
  if (key === "options.model.reasoning_effort") return beside("reasoning_budget_tokens");
  if (key === "options.model.reasoning_budget_tokens") return beside("reasoning_effort");
  if (!wasSet) return [];
  if (key === "options.model.provider") return beside("endpoint", "credential");
  const isTransport = /^options\.mcp\.servers\.[^.]+\.transport$/.test(key);
  return isTransport ? beside("command", "args", "cwd", "env", "url", "headers") : [];
}

function profileLayers(files: DeploymentFile[], flag: string | undefined): SourcedValue[][] {
  const chooser = files.findLast(({ profile }) => profile !== undefined);
  const wanted = flag ?? chooser?.profile;
  if (wanted === undefined) return [];
  const layers = files.flatMap(({ name, profiles }) => {
    const source = `profile ${wanted} of ${name}`;
    const values = profiles.get(wanted)?.map(([key, value]) => ({ key, value, source }));
    return values ? [values] : [];
  });
  if (layers.length > 0) return layers;
  const names = [...new Set(files.flatMap(({ profiles }) => [...profiles.keys()]))].join(", ") || "none";
  const source = flag === undefined ? chooser?.name : files.at(-1)?.name;
  throw refusal(source ?? "", "profile", `none is named "${wanted}"`, `The profiles are: ${names}`);
}

function complete(layered: Layered, sourceOf: (key: string) => string): DeploymentSettings {
  const document = nest(layered.values());
  const { data, error } = DeploymentSettings.safeParse(document);
  if (data) return data;
  // A misspelt key explains the one that is missing.
  const issue = error.issues.find(({ code }) => code === "unrecognized_keys") ?? error.issues[0] as never;
  const { key, problem } = describeIssue(issue);
  if (valueAt(document, issue.path) !== undefined) throw refusal(sourceOf(key), key, problem);
  throw refusal(sourceOf(issue.path.slice(0, -1).join(".")), key, "it is missing");
}

/** What no single value shows. */
function* mistakesIn(
  { deployment, credentials, options }: DeploymentSettings,
  { bindings, overridable, flags }: DeploymentRequest,
): Generator<[key: string, problem: string, hint?: string]> {
  const unknown = deployment.allowed_run_overrides.find((key) => !overridable.includes(key));
  if (unknown !== undefined) {
    yield ["deployment.allowed_run_overrides", `no flag sets "${unknown}"`, `Choose from: ${overridable.join(", ")}`];
  }
  const { provider, endpoint, credential } = options.model;
  if (provider === "compatible" && endpoint === undefined) yield ["options.model.provider", "it needs an endpoint"];
  if (credential !== undefined && !provider) yield ["options.model.credential", "it needs a provider"];
  if (options.model.reasoning_effort && options.model.reasoning_budget_tokens) {
    yield ["options.model.reasoning_budget_tokens", "it cannot go with reasoning_effort"];
  }
  if (endpoint !== undefined) {
    const problem = Address.safeParse(endpoint).error?.issues[0]?.message;
    if (problem) yield ["options.model.endpoint", problem];
    if (provider !== "compatible" && !flags.some(({ key }) => key === "model.endpoint")) {
      yield ["options.model.endpoint", 'it goes with provider = "compatible"'];
    }
  }
  for (const { key, name, consumer } of credentialUses(options)) {
    if (!Object.hasOwn(credentials, name)) yield [key, "it takes the name of one of [credentials], never a secret"];
    else if (credentials[name]?.consumer !== consumer) yield [key, `the consumer of "${name}" is not ${consumer}`];
  }
  if (options.run.workspace?.base === "workspace") yield ["options.run.workspace", "it cannot start from itself"];
  if (options.trace.capture_content && !options.trace.path) yield ["options.trace.capture_content", "it needs a path"];
  for (const [key, value] of flatten({ credentials, options })) {
    for (const location of locationsIn(value)) {
      if (location.base !== "binding" || bindings.has(location.name)) continue;
      yield [key, `the binding "${location.name}" is missing`, `Add: --bind ${location.name}=PATH`];
    }
  }
}

function locationsIn(value: unknown): Location[] {
  if (isLocation(value)) return [value as Location];
  return isTable(value) || Array.isArray(value) ? Object.values(value).flatMap(locationsIn) : [];
}
