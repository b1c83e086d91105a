import { SECOND_MS } from "../../platform/clock.ts";
import { PabloError } from "../../platform/errors.ts";
import { realPath } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import type { Terminals } from "../backend.ts";
import { callOrca, OrcaError, PATIENCE_MS } from "./call_orca.ts";
import { orcaProgram } from "./program.ts";

export const TERMINALS: Terminals = {
  async open(host, { worktree, title, command }): Promise<void> {
    const selector = await onceKnown(host, worktree);
    await callOrca(host, ["terminal", "create", "--worktree", selector, "--title", title, "--command", command]);
  },

  async nameWorkspace(host, { worktree, name, issueNumber }): Promise<void> {
    const selector = await onceKnown(host, worktree);
    const issue = issueNumber === null ? [] : ["--issue", String(issueNumber)];
    await callOrca(host, ["worktree", "set", "--worktree", selector, "--display-name", name, ...issue]);
  },
};

/** Orca notices a new worktree only after a while. Returns the selector that names it. */
async function onceKnown(host: Host, worktree: string): Promise<string> {
  // Orca compares paths as text.
  const selector = `path:${realPath(worktree)}`;
  for (
    const deadline = host.monotonicMs() + PATIENCE_MS;
    host.monotonicMs() < deadline;
    await host.sleep(SECOND_MS / 2)
  ) {
    try {
      await callOrca(host, ["worktree", "show", "--worktree", selector]);
      return selector;
    } catch (error) {
      if (!(error instanceof OrcaError && error.code === "selector_not_found")) throw error;
    }
  }
  throw new PabloError(
    `Orca does not know the worktree after ${PATIENCE_MS / SECOND_MS} s; ` +
      `register its repository with: ${orcaProgram(host.env)} repo add --path <checkout>`,
  );
}
