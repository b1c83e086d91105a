import type { Host } from "../../platform/host.ts";
import { findProgram, runProgram } from "../../platform/program.ts";
import type { RepositorySource } from "../forge.ts";
import { locateRepository } from "../locate_repository.ts";
import type { Repository } from "../pull_request.ts";
import { GITLAB } from "./about.ts";
import { UNATTENDED } from "./glab.ts";
import { canonicalHost } from "./links.ts";

export async function resolveRepository(host: Host, source: RepositorySource): Promise<Repository> {
  const repository = await locateRepository(host, source, GITLAB);
  return { ...repository, host: await loginName(host, canonicalHost(repository.host)) };
}

/** glab may know a server with a port as `name:port`, or as `name` with the port in its `api_host`. */
async function loginName(host: Host, server: string): Promise<string> {
  const [name = "", port] = server.split(":");
  if (!port || !findProgram(host, "glab")) return server;
  const { stdout } = await runProgram(host, ["glab", "config", "get", "api_host", "--host", name], {
    cwd: "/",
    env: UNATTENDED,
  });
  const apiHost = stdout.trim().toLowerCase().split("/")[0] ?? "";
  // The same name with another port, or with none, is another server.
  return apiHost === server || (apiHost !== "" && apiHost.split(":")[0] !== name) ? name : server;
}
