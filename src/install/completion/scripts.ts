import bash from "./pablo.bash" with { type: "text" };
import fish from "./pablo.fish" with { type: "text" };
import zsh from "./pablo.zsh" with { type: "text" };
import type { ShellName } from "./shells.ts";

/** Each asks `pablo internal:complete` for its candidates, so none goes out of date. */
export const COMPLETION_SCRIPTS: Record<ShellName, string> = { bash, zsh, fish };
