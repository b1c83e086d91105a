import { readRunFiles } from "../compiler/read_run_files.ts";
import { type Credentials, credentialUses, endpointChoice, readCredentials } from "../engine/credentials.ts";
import { readKeys } from "../engine/model/keys.ts";
import { inspectProvider, probeProvider } from "../engine/model/probe_provider.ts";
import { mcpRules } from "../engine/mcp/rules.ts";
import { type RunPlan, workspaceOf } from "../engine/run_options.ts";
import { existingWorkspace } from "../engine/session.ts";
import { hintOf, summaryOf } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import { decidingRule, type Rule } from "../policy/rule.ts";
import { type Diagnosis, type DoctorCheck, fail, MEND_AND_RECHECK, ok, warn } from "./check.ts";

/** Whether a run with these options could start. Only what `probe` names is contacted. */
export async function examineRun(host: Host, plan: RunPlan, probe: string | undefined): Promise<DoctorCheck[]> {
  const credentials = readCredentials(host, plan);
  const files = await readRunFiles(host, plan).catch((error) => failure("options", error));
  const run = [
    ..."profile" in files ? [] : [files],
    await attempt("workspace", () => ok("workspace", existingWorkspace(host, workspaceOf(plan)))),
    await attempt("provider", async () => {
      const check = probe === "provider" ? probeProvider : inspectProvider;
      const { ok: isOk, detail, hint } = await check(host, endpointChoice(plan, credentials));
      return isOk ? ok("provider", detail) : fail("provider", detail, hint ?? MEND_AND_RECHECK);
    }),
  ];
  // Without the policy, nothing tells which tools a run would be offered.
  const servers = probe === "mcp" && "profile" in files
    ? await probeServers(host, plan, credentials, files.profile)
    : await inspectServers(plan, credentials);
  return [...run.map((one) => ({ group: "run", ...one })), ...servers.map((one) => ({ group: "mcp", ...one }))];
}

async function attempt(name: string, check: () => Diagnosis | Promise<Diagnosis>, bad = fail): Promise<Diagnosis> {
  return await Promise.try(check).catch((error) => failure(name, error, bad));
}

function failure(name: string, error: unknown, bad = fail): Diagnosis {
  return bad(name, summaryOf(error), hintOf(error) ?? MEND_AND_RECHECK);
}

function inspectServers({ options }: RunPlan, credentials: Credentials): Promise<Diagnosis[]> {
  return Promise.all(
    Object.entries(options.mcp.servers).map(([name, { transport, required }]) =>
      attempt(name, () => {
        const uses = credentialUses(options).filter(({ key }) => key.startsWith(`options.mcp.servers.${name}.`));
        for (const use of uses) credentials.reveal(use.name);
        return ok(name, `${transport}; not contacted`);
      }, required ? fail : warn)
    ),
  );
}

async function probeServers(
  host: Host,
  plan: RunPlan,
  credentials: Credentials,
  profile: Rule[],
): Promise<Diagnosis[]> {
  const { startServers } = await import("../engine/mcp/start_servers.ts");
  const { model, mcp } = plan.options;
  const keys = readKeys(host, model.env_file && plan.locate(model.env_file), credentials);
  await using started = await startServers(host, { plan, credentials, keys });
  if (started.servers.length === 0) return [warn("servers", "None is set", "Add one under [options.mcp.servers].")];
  const rules = mcpRules(mcp.policies, profile);
  return started.servers.map(({ name, required, tools, error }) => {
    if (error) return (required ? fail : warn)(name, error.message, error.hint ?? MEND_AND_RECHECK);
    const names = tools.map(({ resource = "" }) =>
      resource.slice(name.length + 1) + (decidingRule(rules, "mcp", resource)?.effect === "allow" ? "" : " (denied)")
    );
    return ok(name, names.join(", ") || "no tools");
  });
}
