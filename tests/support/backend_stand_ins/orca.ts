import assert from "node:assert/strict";
import { orcaProgram } from "../../../src/backends/orca/program.ts";
import { printJson, serveProgram } from "../tracker_stand_ins/serve_program.ts";
import { loginEnvironment, strictFlags } from "./strict_flags.ts";

/** Orca's command as its documentation describes it. A terminal runs its `--command` in `sh`, in the worktree. */
export function startOrca(box) {
  const children = [];
  const orca = {
    /** How many times `worktree show` fails before the worktree is known. */
    noticesAfter: 0,
    /** An error code that every call fails with. */
    failure: null,
    /** An error code that `terminal create` fails with, after it has called `runTerminal`. */
    createFailure: null,
    /** Agent states by worktree. A worktree that is not here is hidden, as one that Orca did not create is at first. */
    agents: {},
    repos: [],
    terminals: [],
    workspaces: {},
    runTerminal(terminal) {
      const options = { args: ["-c", terminal.command], cwd: terminal.worktree, clearEnv: true, stdin: "null" };
      terminal.output = new Deno.Command("/bin/sh", { ...options, env: loginEnvironment(box) }).output()
        .then(({ stdout, stderr }) => new Blob([stdout, stderr]).text());
      children.push(terminal.output);
    },
  };
  const ok = (result) => printJson({ id: "request", ok: true, result });
  const refuse = (code) => ({ ...printJson({ ok: false, error: { code, message: `Orca says ${code}` } }), code: 1 });
  const worktreeOf = (selector) => {
    const path = selector.replace(/^path:/, "");
    assert.equal(selector, `path:${Deno.realPathSync(path)}`);
    return path;
  };
  const commands = {
    "repo list": () => ok({ repos: orca.repos }),
    "worktree show": (args) => {
      const path = worktreeOf(strictFlags(args, { required: ["worktree"] }).worktree);
      return orca.noticesAfter-- > 0 ? refuse("selector_not_found") : ok({ worktree: { path } });
    },
    "worktree set": (args) => {
      const flags = strictFlags(args, { required: ["worktree", "display-name"], optional: ["issue"] });
      assert.match(flags.issue ?? "null", /^(\d+|null)$/);
      orca.workspaces[worktreeOf(flags.worktree)] = { name: flags["display-name"], issue: flags.issue };
      return ok({ worktree: {} });
    },
    "worktree ps": (args) => {
      strictFlags(args, { required: ["limit"] });
      const worktrees = Object.entries(orca.agents).map(([path, states]) => ({
        path,
        agents: states.map((state, index) => ({ paneKey: `pane-${index}`, state, agentType: "claude" })),
      }));
      return ok({ worktrees, totalCount: worktrees.length, truncated: false });
    },
    "terminal create": async (args) => {
      const { worktree, title, command } = strictFlags(args, { required: ["worktree", "title", "command"] });
      assert.ok(orca.noticesAfter < 0, "the worktree is not known yet");
      const terminal = { worktree: worktreeOf(worktree), title, command };
      orca.terminals.push(terminal);
      await orca.runTerminal(terminal);
      return orca.createFailure ? refuse(orca.createFailure) : ok({ terminal: { handle: "term_1" } });
    },
  };
  orca.calls = serveProgram(box, orcaProgram(box.env), ([noun, verb, ...args]) => {
    if (noun === "status") return ok({ app: { running: true }, runtime: { reachable: true, state: "ready" } });
    const command = commands[`${noun} ${verb}`];
    return command && (orca.failure ? refuse(orca.failure) : command(args));
  });
  box.defer(() => Promise.all(children));
  return orca;
}
