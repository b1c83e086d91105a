import assert from "node:assert/strict";
import { loadConfig } from "../../src/config/load_config.ts";
import { probeTools } from "../../src/dispatch/tool_probes.ts";
import { Sandbox } from "../support/sandbox.ts";

async function probe(box) {
  const host = box.host({ env: { ...box.env, PATH: box.bin } });
  const config = await loadConfig(host);
  return Object.fromEntries((await probeTools(host, config, config.projects)).map((found) => [found.name, found]));
}

function addProject(box, name, tracker = {}, settings = {}) {
  const issue_tracker = { provider: "github", project_key: "KEY", repo: `github.com/acme/${name}`, ...tracker };
  box.writeProject({ name, path: box.root }, { issue_tracker, ...settings });
}

Deno.test("probeTools names each missing tool with a way to get it, and only gh and the runtime are hard", async () => {
  await using box = new Sandbox();
  addProject(box, "shop", { provider: "jira" }, { confluence: { space: "DOC" } });
  addProject(box, "blog", { provider: "linear" });
  const probes = Object.values(await probe(box));
  assert.deepEqual(probes.map(({ name, hard, projects }) => [name, hard, projects]), [
    ["gh", true, ["blog", "shop"]],
    ["opencode", true, []],
    ["linear", false, ["blog"]],
    ["acli jira", false, ["shop"]],
    ["acli confluence", false, ["shop"]],
  ]);
  for (const { ok, message, hint } of probes) assert.ok(!ok && /not installed/.test(message) && /install/i.test(hint));
});

Deno.test("probeTools calls gh once per host, and a host that is down holds up only its own projects", async () => {
  await using box = new Sandbox();
  for (const name of ["blog", "shop"]) addProject(box, name);
  addProject(box, "vault", { repo: "git.example.com/acme/vault" });
  box.standIn("gh", 'echo "$3" >> "$HOME/calls"; [ "$3" = github.com ] || { echo "HTTP 502" >&2; exit 1; }');
  const probes = await probe(box);
  assert.deepEqual(Deno.readTextFileSync(`${box.home}/calls`).trim().split("\n").sort(), [
    "git.example.com",
    "github.com",
  ]);
  assert.equal(probes.gh.ok, true);
  assert.partialDeepStrictEqual(probes["gh git.example.com"], { ok: false, hard: false, projects: ["vault"] });
});

Deno.test("probeTools tells an outage and a rate limit from a missing or refused login", async () => {
  await using box = new Sandbox();
  const ghSaying = async (text, code) => {
    box.standIn("gh", `echo "${text}" >&2; exit ${code}`);
    return (await probe(box)).gh;
  };
  assert.equal((await ghSaying("To get started, run gh auth login", 4)).hint, "Run: gh auth login");
  assert.equal((await ghSaying("gh: Bad credentials (HTTP 401)", 1)).hint, "Run: gh auth login");
  assert.equal((await ghSaying("gh: API rate limit exceeded", 1)).ok, true);
  const outage = await ghSaying("gh: HTTP 502", 1);
  assert.partialDeepStrictEqual(outage, { ok: false, hard: true });
  assert.match(outage.message, /HTTP 502/);
  assert.doesNotMatch(outage.message + outage.hint, /log(ged)? ?(in|out)/);
});
