import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { causeFromText } from "../../domain/failure_cause.ts";
import { writeFileAtomically } from "../../platform/atomic_file.ts";
import { MINUTE_MS, SECOND_MS } from "../../platform/clock.ts";
import { messageOf, PabloError } from "../../platform/errors.ts";
import type { Host } from "../../platform/host.ts";
import { runInGroup } from "../../platform/process_group.ts";
import { type Argv, findProgram } from "../../platform/program.ts";
import { shellQuote } from "../../platform/shell_quote.ts";
import type { SessionObserver, SessionOutcome, SessionRequest } from "../runtime.ts";
import { fitsInArgument } from "../shared/launch_arguments.ts";
import { readRefusals, showingRefusals, silentGuardError } from "../shared/run_guard.ts";
import { CLAUDE_CODE } from "./about.ts";
import { isShell } from "./events.ts";
import { claudeLaunch } from "./launch.ts";
import { forgetLogin, loginMethod } from "./login.ts";
import { REMOTE_HOOKS, RemoteSession } from "./remote_session.ts";
import { trustWorktree } from "./trust_worktree.ts";

const LAUNCH_FILE = "remote-control.sh";
/** A session that has not taken its prompt by then is showing a dialog, which nobody is there to answer. */
const START_LIMIT_MS = MINUTE_MS;
const EXIT_LIMIT_MS = 10 * SECOND_MS;
const SCREEN_KEPT = 4000;

/** Runs the agent as a Remote Control session, in a terminal that `script` provides. */
export async function runRemotely(
  host: Host,
  request: SessionRequest,
  observer: SessionObserver,
): Promise<SessionOutcome | null> {
  const { runDir } = request;
  const decline = (cause: string): null => {
    if (!observer.signal.aborted) observer.onProgress(`Running without Remote Control: ${cause}`);
    return null;
  };
  try {
    await prepare(host, request, observer.signal);
  } catch (error) {
    return decline(messageOf(error));
  }
  const session = new RemoteSession(crypto.randomUUID(), runDir, showingRefusals(observer, runDir));
  const { code, screen } = await runOnScreen(host, request, session, observer.signal);
  if (!session.tookPrompt && !session.hasEnded) {
    forgetLogin(host);
    return decline(`the session did not start. Its screen: ${screen}`);
  }

  const totals = session.conclude();
  const { answer, error } = session.transcript;
  const failure = silentGuardError(host, request, session.transcript, { label: CLAUDE_CODE.label, isShell }) ?? error;
  if (error) forgetLogin(host);
  const cause = failure === error ? causeFromText(error, request.worktree) : null;
  // The hook's signal is how such a session is meant to end.
  return { exitCode: failure ? code : 0, answer, error: failure, cause, ...totals, denied: readRefusals(runDir) };
}

async function prepare(host: Host, { prompt, worktree }: SessionRequest, signal: AbortSignal): Promise<void> {
  if (!findProgram(host, "script")) throw new PabloError('"script" is not on PATH');
  if (!fitsInArgument(prompt)) throw new PabloError("the prompt cannot be passed as one argument");
  if (await loginMethod(host, signal) !== "claude.ai") throw new PabloError("it needs a claude.ai login");
  await trustWorktree(host, worktree);
}

async function runOnScreen(
  host: Host,
  request: SessionRequest,
  session: RemoteSession,
  stop: AbortSignal,
): Promise<{ code: number; screen: string }> {
  const { agent, prompt, runDir, worktree } = request;
  const { argv, env } = claudeLaunch(host, request, {
    print: false,
    settings: { hooks: REMOTE_HOOKS },
    flags: ["--session-id", session.id, "--remote-control", `pablo ${agent.name} ${worktree}`, "--", prompt],
  });
  // In a file, since on Linux `script` takes the whole command as one argument, for the user's own shell.
  writeFileAtomically(join(runDir, LAUNCH_FILE), `exec ${shellQuote(...argv)}\n`);
  const over = new AbortController();
  const watching = watch(host, session, over);
  let screen = "";
  try {
    const { code } = await runInGroup(host, inTerminal(runDir), {
      cwd: worktree,
      env: { ...env, TERM: "xterm-256color" },
      signal: AbortSignal.any([stop, over.signal]),
      onStdout: (text) => screen = (screen + text).slice(-SCREEN_KEPT),
      onStderr: (text) => screen += text,
    });
    // It moves the cursor in place of printing spaces.
    return { code, screen: stripVTControlCharacters(screen.replaceAll("\x1b[", " \x1b[")).replace(/\s+/g, " ").trim() };
  } finally {
    over.abort();
    await watching;
    session.catchUp();
  }
}

/** Shows the session's progress, and ends one that does not start, or does not exit after its answer. */
async function watch(host: Host, session: RemoteSession, over: AbortController): Promise<void> {
  const deadline = host.monotonicMs() + START_LIMIT_MS;
  while (!over.signal.aborted && !session.hasEnded && (session.tookPrompt || host.monotonicMs() < deadline)) {
    await host.sleep(250, over.signal);
    session.catchUp();
  }
  if (session.hasEnded) await host.sleep(EXIT_LIMIT_MS, over.signal);
  over.abort();
}

function inTerminal(runDir: string): Argv {
  return Deno.build.os === "darwin"
    ? ["script", "-q", "/dev/null", "/bin/sh", join(runDir, LAUNCH_FILE)]
    : ["script", "-qefc", `exec /bin/sh "$PABLO_RUN_DIR/${LAUNCH_FILE}"`, "/dev/null"];
}
