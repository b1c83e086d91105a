import { parseEnv } from "node:util";
import type { Host } from "../../platform/host.ts";
import { readOptionFile } from "../read_option_file.ts";
import { PROVIDERS, SERVER_KEY_VARIABLE } from "./providers.ts";

const KEY_VARIABLES = [...Object.values(PROVIDERS).map(({ keyVariable }) => keyVariable), SERVER_KEY_VARIABLE];

/** Local servers take placeholders such as "none"; hiding those would garble ordinary text. */
const SHORTEST_SECRET = 8;

/** The values stay inside these functions, so that printing or saving an object cannot show one. */
export interface ApiKeys {
  get(variable: string): string | undefined;
  /** Replaces every key that was found, in use or not. */
  redact(text: string): string;
  /** The variables that no program may inherit. */
  variables: string[];
}

/** A deployment's credentials, which are hidden as the keys are. */
export interface OtherSecrets {
  variables: string[];
  /** Those of the variables that a provider must not take as its usual key. */
  reserved: string[];
  /** Real paths. */
  files: string[];
  values(): string[];
}

export function readKeyFile(host: Host, path: string | undefined): Record<string, string | undefined> {
  return path === undefined ? {} : { ...parseEnv(readOptionFile(host, "the key file", path)) };
}

/** The file wins over the environment. Its other variables are ignored. */
export function readKeys(host: Host, envFile: string | undefined, others?: OtherSecrets): ApiKeys {
  const sources = [readKeyFile(host, envFile), host.env];
  const valuesOf = (variable: string): string[] => sources.flatMap((source) => source[variable]?.trim() || []);
  const secrets = [...KEY_VARIABLES.flatMap(valuesOf), ...others?.values() ?? []]
    .filter((key) => key.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
  return {
    variables: [...KEY_VARIABLES, ...others?.variables ?? []],
    get: (variable) => others?.reserved.includes(variable) ? undefined : valuesOf(variable)[0],
    redact: (text) => secrets.reduce((safe, secret) => safe.replaceAll(secret, "[key withheld]"), text),
  };
}

/** The host through which tools start programs. */
export function withoutKeys(host: Host, { variables }: ApiKeys): Host {
  eraseFromProcess(variables.filter((variable) => host.env[variable]));
  const env = Object.fromEntries(Object.entries(host.env).filter(([name]) => !variables.includes(name)));
  return Object.create(host, { env: { value: env, enumerable: true } });
}

/**
 * A child can read the environment that its parent started with, in /proc or through `ps`, and unsetting a variable
 * does not change that memory. So the values are overwritten where they lie.
 */
function eraseFromProcess(variables: string[]): void {
  if (variables.length === 0) return;
  const libc = Deno.dlopen(Deno.build.os === "darwin" ? "libSystem.B.dylib" : "libc.so.6", {
    getenv: { parameters: ["buffer"], result: "pointer" },
    strlen: { parameters: ["pointer"], result: "usize" },
    memset: { parameters: ["pointer", "i32", "usize"], result: "pointer" },
  });
  const { getenv, strlen, memset } = libc.symbols;
  for (const variable of variables) {
    const value = getenv(new TextEncoder().encode(`${variable}\0`));
    if (value) memset(value, 0, strlen(value));
  }
  libc.close();
}
