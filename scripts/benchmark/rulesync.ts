import { join } from "node:path";
import { stringify } from "yaml";
import { builtInAgentSet } from "../../src/compiler/built_in_agent_set.ts";
import { writeFileAtomically } from "../../src/platform/atomic_file.ts";
import { listFolder, pathExists, removePath } from "../../src/platform/files.ts";
import { TRACKER_NAMES } from "../../src/trackers/tracker_name.ts";
import { inCheckout, runStep, say } from "../checkout.ts";
import type { Environment, Workload } from "./measure.ts";

const VERSION = "17.0.0";
const OLDEST_NODE = 22;

/** `rulesync generate` on PABLO's own five agents, command and skill, for the same three runtimes, into an empty folder. */
export async function rulesyncWorkload(folder: string, env: Environment): Promise<Workload> {
  const prefix = inCheckout(".cache/tools", `rulesync-${VERSION}`);
  const program = join(prefix, "node_modules/rulesync/dist/cli/index.js");
  if (!pathExists(program)) {
    say("Installing rulesync");
    await Deno.mkdir(prefix, { recursive: true });
    await runStep("npm", ["install", "--ignore-scripts", "--prefix", prefix, `rulesync@${VERSION}`]);
  }
  const { agents, commands, skills } = builtInAgentSet(TRACKER_NAMES);
  const write = (path: string, { name, description, prompt }: typeof skills[number]): void =>
    writeFileAtomically(
      join(folder, ".rulesync", path),
      `---\n${stringify({ name, description, targets: ["*"] })}---\n${prompt}`,
    );
  for (const agent of agents) write(`subagents/${agent.name}.md`, agent);
  for (const command of commands) write(`commands/${command.name}.md`, command);
  for (const skill of skills) write(`skills/${skill.name}/SKILL.md`, skill);

  const flags = ["--targets", "claudecode,copilot,opencode", "--features", "subagents,commands,skills"];
  return {
    commands: [[await recentNode(), program, "generate", ...flags]],
    env,
    cwd: folder,
    expects: /15 subagent/i,
    prepare: () =>
      listFolder(folder).filter(({ name }) => name !== ".rulesync").forEach(({ name }) =>
        removePath(join(folder, name))
      ),
  };
}

async function recentNode(): Promise<string> {
  const script = `parseInt(process.versions.node) >= ${OLDEST_NODE} ? process.execPath : ""`;
  const own = new TextDecoder().decode((await new Deno.Command("node", { args: ["-p", script] }).output()).stdout)
    .trim();
  if (own) return own;
  const prefix = inCheckout(".cache/tools", `node${OLDEST_NODE}`);
  if (!pathExists(join(prefix, "bin/node"))) {
    say(`rulesync needs Node ${OLDEST_NODE} or later; installing it with micromamba`);
    await runStep("micromamba", ["create", "-y", "-p", prefix, "-c", "conda-forge", `nodejs>=${OLDEST_NODE}`]);
  }
  return join(prefix, "bin/node");
}
