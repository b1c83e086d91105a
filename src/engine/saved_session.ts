import { join } from "node:path";
import { type ModelMessage, modelMessageSchema } from "ai";
import * as z from "zod";
import { writeFileAtomically } from "../platform/atomic_file.ts";
import { parseJson, pathExists } from "../platform/files.ts";
import { absolutePath, type Host } from "../platform/host.ts";
import { ACTIONS, EFFECTS } from "../policy/rule.ts";
import { readOptionFile } from "./read_option_file.ts";
import { SetupError } from "./setup_error.ts";

const Saved = z.object({
  worktree: z.string(),
  model: z.string().nullable(),
  role: z.string(),
  rules: z.array(z.object({ action: z.enum(ACTIONS), resource: z.string(), effect: z.enum(EFFECTS) })),
  push: z.object({ remote: z.string(), branch: z.string() }).nullable(),
  messages: z.array(z.custom<ModelMessage>((message) => modelMessageSchema.safeParse(message).success)),
});

/** An agent's conversation and what it was allowed to do, kept in the run's folder for `agent:resume`. */
export type SavedSession = z.infer<typeof Saved>;

const FILE = "session.json";

export function saveSession(host: Host, runDir: string, session: SavedSession): void {
  writeFileAtomically(join(absolutePath(host, runDir), FILE), JSON.stringify(session), { mode: 0o600 });
}

/** The messages in the file, which need not exist yet, and a way to write them back. */
export function openConversation(host: Host, file: string): { messages: ModelMessage[]; save(): void } {
  const path = absolutePath(host, file);
  const stored = pathExists(path) ? parseJson(readOptionFile(host, "the conversation", path)) : { messages: [] };
  const { data } = Saved.pick({ messages: true }).strict().safeParse(stored);
  if (!data) throw new SetupError("invalid_configuration", `Cannot continue "${file}": it holds no conversation`);
  return { ...data, save: () => writeFileAtomically(path, JSON.stringify(data), { mode: 0o600 }) };
}

export function loadSession(host: Host, runDir: string): SavedSession {
  const path = join(runDir, FILE);
  const { data } = Saved.safeParse(parseJson(readOptionFile(host, "the session", path)));
  if (data) return data;
  throw new SetupError("invalid_configuration", `Cannot resume the session "${path}": the file is damaged`);
}
