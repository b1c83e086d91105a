import { join } from "node:path";
import { writeFileAtomically } from "../../platform/atomic_file.ts";
import type { Host } from "../../platform/host.ts";

/** Linux takes 128 KiB in one argument. */
const ARGUMENT_BYTES = 120_000;

/** Whether the text can reach a program whole as one argument. */
export function fitsInArgument(text: string): boolean {
  return !text.includes("\0") && new TextEncoder().encode(text).length <= ARGUMENT_BYTES;
}

/** An interactive session takes its first message as an argument. One too long for that is handed over in a file. */
export function firstMessage(host: Host, prompt: string): string {
  const text = prompt.replaceAll("\0", "");
  if (fitsInArgument(text)) return text;
  const path = join(host.env.TMPDIR || "/tmp", `pablo-message-${crypto.randomUUID()}.md`);
  writeFileAtomically(path, text, { mode: 0o600 });
  return `My message is too long to pass on a command line. Read all of it in ${path}, then act on it.`;
}

/** Without a model, the runtime uses its own default. */
export function modelFlag(model: string | null): string[] {
  return model === null ? [] : [`--model=${model}`];
}
