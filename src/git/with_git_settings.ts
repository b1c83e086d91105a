import { createHost, type Host } from "../platform/host.ts";

/** A host on which every git, however it is started, has these `name=value` settings. */
export function withGitSettings(host: Host, settings: readonly string[]): Host {
  const quoted = settings.map((setting) => {
    const split = setting.lastIndexOf("=");
    return `'${setting.slice(0, split).replaceAll("'", "'\\''")}'='${setting.slice(split + 1)}'`;
  });
  // The variable through which git hands its own -c options down.
  const GIT_CONFIG_PARAMETERS = [host.env.GIT_CONFIG_PARAMETERS, ...quoted].filter(Boolean).join(" ");
  return createHost({ ...host, env: { ...host.env, GIT_CONFIG_PARAMETERS } });
}
