import { parseEnv } from "node:util";
import { realPath, targetExists } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import type { EndpointChoice } from "./model/endpoint.ts";
import { type OtherSecrets, readKeyFile } from "./model/keys.ts";
import { PROVIDERS, SERVER_KEY_VARIABLE } from "./model/providers.ts";
import { readOptionFile } from "./read_option_file.ts";
import type { Credential, RunOptions, RunPlan } from "./run_options.ts";
import { SetupError } from "./setup_error.ts";

export interface Credentials extends OtherSecrets {
  /** The value from its first source that has one. */
  reveal(name: string): string;
}

const USUAL_CONSUMERS = new Map<string, string>([
  ...Object.entries(PROVIDERS).map(([name, { keyVariable }]) => [keyVariable, `provider.${name}`] as const),
  [SERVER_KEY_VARIABLE, "provider.compatible"],
]);

/** Each place where the options name a credential, and who would receive it. */
export function credentialUses({ model, mcp }: RunOptions): { key: string; name: string; consumer: string }[] {
  const uses = Object.entries(mcp.servers).flatMap(([id, server]) => {
    const [table, names, consumer] = server.transport === "stdio"
      ? ["env", server.env, "mcp.environment"] as const
      : ["headers", server.headers, "mcp.headers"] as const;
    const prefix = `options.mcp.servers.${id}.${table}`;
    return Object.entries(names).map(([field, name]) => ({ key: `${prefix}.${field}`, name, consumer }));
  });
  if (model.credential === undefined) return uses;
  return [{ key: "options.model.credential", name: model.credential, consumer: `provider.${model.provider}` }, ...uses];
}

/** Reads every credential, in use or not, so that each can be hidden. */
export function readCredentials(host: Host, { options, credentials, locate }: RunPlan): Credentials {
  const fromKeyFile = readKeyFile(host, options.model.env_file && locate(options.model.env_file));
  const read = (source: Credential["sources"][number]): (string | undefined)[] => {
    if (source.kind === "environment") return [fromKeyFile[source.name], host.env[source.name]];
    const path = locate(source.path);
    if (!targetExists(path)) return [];
    const text = readOptionFile(host, "the credential", path);
    return [source.key === undefined ? text : (parseEnv(text) as Record<string, string>)[source.key]];
  };
  const found = new Map(
    Object.entries(credentials).map((
      [name, { sources }],
    ) => [name, sources.flatMap(read).flatMap((value) => typeof value === "string" && value.trim() || [])]),
  );
  const sources = Object.values(credentials).flatMap(({ consumer, sources }) =>
    sources.map((source) => ({ ...source, consumer }))
  );
  const variables = sources.filter((source) => source.kind === "environment");
  return {
    variables: variables.map(({ name }) => name),
    reserved: variables.filter(({ name, consumer }) => USUAL_CONSUMERS.get(name) !== consumer).map(({ name }) => name),
    files: sources.flatMap((source) => source.kind === "file" ? realPath(locate(source.path)) : []),
    // A server may repeat a token without its "Bearer", or a key line by line, or either inside JSON.
    values: () =>
      [...found.values()].flat().flatMap((value) => [value, JSON.stringify(value).slice(1, -1), ...value.split(/\s+/)]),
    reveal(name: string): string {
      const [value] = found.get(name) ?? [];
      if (value !== undefined) return value;
      const places = credentials[name]?.sources.map((source) =>
        source.kind === "environment" ? source.name : [source.key, locate(source.path)].filter(Boolean).join(" in ")
      );
      const message = `Cannot find the credential "${name}"`;
      throw new SetupError("credential_unavailable", message, `Set ${places?.join(" or ")}.`);
    },
  };
}

export function endpointChoice({ options: { model }, locate }: RunPlan, credentials: Credentials): EndpointChoice {
  const { credential } = model;
  return {
    provider: model.provider === "compatible" ? undefined : model.provider,
    baseUrl: model.endpoint,
    envFile: model.env_file && locate(model.env_file),
    model: model.id,
    reasoningEffort: model.reasoning_effort,
    reasoningBudget: model.reasoning_budget_tokens,
    secrets: credentials,
    key: credential === undefined ? undefined : { name: credential, value: credentials.reveal(credential) },
  };
}
