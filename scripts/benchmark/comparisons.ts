import { join } from "node:path";
import { builtInAgentSet } from "../../src/compiler/built_in_agent_set.ts";
import { TRACKER_NAMES } from "../../src/domain/tracker_name.ts";
import { writeFileAtomically } from "../../src/platform/atomic_file.ts";
import { removePath } from "../../src/platform/files.ts";
import { inCheckout } from "../checkout.ts";
import { type Environment, perform, type Workload } from "./measure.ts";
import { removeAllBut, rulesyncWorkload } from "./rulesync.ts";

export type Homes = Record<"empty" | "idle" | "polled" | "tasks2000" | "events10k" | "events100k", Environment>;

export interface Comparison {
  work: string;
  workload: Workload;
  against: string;
  baseline: Workload;
  /** The largest ratio of the work's time to the baseline's that meets the target. */
  atMost: number | null;
  limitMs?: number;
  rounds?: number;
}

export async function comparisons(executable: string, homes: Homes, scratch: string): Promise<Comparison[]> {
  const pablo = (env: Environment, args: string[], expects: RegExp): Workload => ({
    commands: [[executable, ...args]],
    env,
    expects,
  });
  const emptyProgram = join(scratch, "empty.js");
  writeFileAtomically(emptyProgram, "");
  const empty = {
    against: "an empty Deno program",
    baseline: { commands: [[Deno.execPath(), "run", "--no-config", emptyProgram]], env: homes.empty, expects: /^$/ },
  };

  const output = join(scratch, "output");
  const generate = (...flags: string[]): Workload => ({
    ...pablo(homes.empty, ["system:generate-agents", "--runtime=all", `--output-dir=${output}`, ...flags], /^\+/m),
    prepare: () => removePath(output),
  });
  const templates = (count: number): Workload => {
    const folder = join(scratch, `templates-${count}`);
    const template = Deno.readTextFileSync(inCheckout("templates/agents/ci-analyst.md.hbs"));
    for (let index = 0; index < count; index++) writeFileAtomically(join(folder, `agent-${index}.md.hbs`), template);
    return generate(`--agents-dir=${folder}`);
  };
  const builtIn = builtInAgentSet(TRACKER_NAMES);
  const rulesync = {
    against: "rulesync",
    baseline: await rulesyncWorkload(
      join(scratch, "rulesync"),
      homes.empty,
      builtIn,
      "claudecode,codexcli,copilot,opencode",
    ),
  };
  const compile = async (count: number, atMost: number): Promise<Comparison> => {
    const top = join(scratch, `repository-${count}`);
    const agents = builtIn.agents.filter(({ name }) => name === "ci-analyst")
      .flatMap((agent) => Array.from({ length: count }, (_, index) => ({ ...agent, name: `agent-${index}` })));
    writeFileAtomically(join(top, ".pablo/compile.yaml"), "targets: [claude-code, copilot, opencode]\n");
    for (const { name, description, prompt } of agents) {
      const text = `---\ndescription: ${JSON.stringify(description)}\n{{SHARED_FRONTMATTER:analysts}}\n---\n${prompt}`;
      writeFileAtomically(join(top, `.pablo/agents/${name}.md`), text);
    }
    await perform({ commands: [["git", "init", "--quiet", top]], env: homes.empty, expects: /^$/ });
    const prepare = (): void => {
      removeAllBut(top, ".pablo", ".git");
      removePath(join(top, ".pablo/compiled"));
    };
    const set = { agents, commands: [], skills: [] };
    return {
      work: `compile, ${count} agents on the analysts profile`,
      workload: { ...pablo(homes.empty, ["compile"], /^\+ |\d+ created/m), cwd: top, prepare },
      against: "rulesync",
      baseline: await rulesyncWorkload(join(scratch, `rulesync-${count}`), homes.empty, set),
      atMost,
      rounds: 9,
    };
  };

  const command = "git diff $(git merge-base HEAD origin/main) | head -50";
  const hook = pablo(
    homes.empty,
    ["internal:guard", "claude-code", "pablo-ci-analyst"],
    /"permissionDecision":"allow"/,
  );
  hook.stdin = JSON.stringify({ cwd: scratch, tool_name: "Bash", tool_input: { command } });
  hook.env = { ...homes.empty, PABLO_RUNTIME_DIR: inCheckout("generated") };

  const list = (env: Environment): Workload => pablo(env, ["task:list"], /shop-197/);
  const stats = (env: Environment): Workload => pablo(env, ["stats"], /ci-analyst/);
  const fields = "--json=state,isDraft,statusCheckRollup,reviews";
  const views = Array.from(
    { length: 200 },
    (_, index) => ["gh", "pr", "view", `${index + 1}`, "--repo=acme/shop", fields],
  );
  return [
    { work: "Generate for all runtimes", workload: generate(), ...rulesync, atMost: 1 / 8, rounds: 9 },
    await compile(5, 1 / 6),
    await compile(100, 1 / 2),
    { work: "One guard decision through the hook", workload: hook, ...empty, atMost: 2.2 },
    { work: "--version", workload: pablo(homes.empty, ["--version"], /^pablo v/), ...empty, atMost: 3 },
    {
      work: "policy:check",
      workload: pablo(homes.empty, ["policy:check", "ci-analyst", "--", command], /allowed/i),
      ...empty,
      atMost: 4,
    },
    { work: "task:list, 200 tasks with their runs", workload: list(homes.idle), ...empty, atMost: 5 },
    {
      work: "A dispatch with nothing due",
      workload: pablo(homes.idle, ["system:dispatch"], /^$/),
      ...empty,
      atMost: 6,
    },
    {
      work: "Polling 200 tasks, 150 ms latency",
      workload: pablo(homes.polled, ["system:poll"], /polled 200 tasks, 0 moved$/m),
      against: "one gh pr view each",
      baseline: { commands: views, env: homes.polled, expects: /statusCheckRollup/ },
      atMost: 1 / 20,
      rounds: 3,
    },
    {
      work: "task:list, 2,000 tasks",
      workload: list(homes.tasks2000),
      against: "200",
      baseline: list(homes.idle),
      atMost: 10,
    },
    {
      work: "Generate from 50 templates",
      workload: templates(50),
      against: "5",
      baseline: templates(5),
      atMost: 10,
      rounds: 9,
    },
    {
      work: "stats, 100,000 events",
      workload: stats(homes.events100k),
      against: "10,000",
      baseline: stats(homes.events10k),
      atMost: 10,
      limitMs: 1000,
      rounds: 9,
    },
  ];
}
