import { join } from "node:path";
import { stringify } from "yaml";
import { builtInAgentSet } from "../../src/compiler/built_in_agent_set.ts";
import { writeFileAtomically } from "../../src/platform/atomic_file.ts";
import { listFolder, pathExists, removePath } from "../../src/platform/files.ts";
import { TRACKER_NAMES } from "../../src/trackers/tracker_name.ts";
import { say } from "../checkout.ts";
import { installFromConda, installFromNpm, npmPrefix, TOOLS_FOLDER } from "../testing/tools.ts";
import type { Environment, Workload } from "./measure.ts";

const VERSION = "17.0.0";
const OLDEST_NODE = 22;

/** `rulesync generate` on PABLO's own five agents, command and skill, for the same three runtimes, into an empty folder. */
export async function rulesyncWorkload(folder: string, env: Environment): Promise<Workload> {
  const program = join(npmPrefix("rulesync", VERSION), "node_modules/rulesync/dist/cli/index.js");
  if (!pathExists(program)) {
    say("Installing rulesync");
    await installFromNpm("rulesync", { npm: "rulesync", version: VERSION });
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
  const name = `node${OLDEST_NODE}`;
  const node = join(TOOLS_FOLDER, name, "bin/node");
  if (!pathExists(node)) {
    say(`rulesync needs Node ${OLDEST_NODE} or later; installing it with micromamba`);
    await installFromConda(name, `nodejs>=${OLDEST_NODE}`);
  }
  return node;
}
