import { join } from "node:path";
import { stringify } from "yaml";
import type { AgentSet } from "../../src/domain/agent_set.ts";
import { writeFileAtomically } from "../../src/platform/atomic_file.ts";
import { listFolder, pathExists, removePath } from "../../src/platform/files.ts";
import { say } from "../checkout.ts";
import { installFromConda, installFromNpm, npmPrefix, TOOLS_FOLDER } from "../testing/tools.ts";
import type { Environment, Workload } from "./measure.ts";

const VERSION = "17.0.0";
const OLDEST_NODE = 22;

/** `rulesync generate` on the same prompts, into an empty folder. */
export async function rulesyncWorkload(
  folder: string,
  env: Environment,
  set: AgentSet,
  targets = "claudecode,copilot,opencode",
): Promise<Workload> {
  const program = join(npmPrefix("rulesync", VERSION), "node_modules/rulesync/dist/cli/index.js");
  if (!pathExists(program)) {
    say("Installing rulesync");
    await installFromNpm("rulesync", { npm: "rulesync", version: VERSION });
  }
  const { agents, commands, skills } = set;
  const write = (path: string, { name, description, prompt }: typeof skills[number]): void =>
    writeFileAtomically(
      join(folder, ".rulesync", path),
      `---\n${stringify({ name, description, targets: ["*"] })}---\n${prompt}`,
    );
  for (const agent of agents) write(`subagents/${agent.name}.md`, agent);
  for (const command of commands) write(`commands/${command.name}.md`, command);
  for (const skill of skills) write(`skills/${skill.name}/SKILL.md`, skill);

  const flags = ["--targets", targets, "--features", "subagents,commands,skills"];
  return {
    commands: [[await recentNode(), program, "generate", ...flags]],
    env,
    cwd: folder,
    expects: new RegExp(`${agents.length * targets.split(",").length} subagent`, "i"),
    prepare: () => removeAllBut(folder, ".rulesync"),
  };
}

export function removeAllBut(folder: string, ...kept: string[]): void {
  for (const { name } of listFolder(folder)) if (!kept.includes(name)) removePath(join(folder, name));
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
