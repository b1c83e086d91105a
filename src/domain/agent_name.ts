export const RESOLVER = "rebase-conflict-resolver";
export const YOLO_IMPLEMENT = "yolo-implement";
export const YOLO_COMMIT = "yolo-commit";
export const STARTUP_SCRIPT = "startup-script";

interface AgentTraits {
  /**
   * An analyst only reads, and so does a scribe, which words what PABLO ships. A writer changes the worktree, between
   * PABLO's checks. A script is the project's own bash.
   */
  kind: "analyst" | "scribe" | "writer" | "script";
  /** Whether it runs in the background whatever `agent_backend` says. */
  headless: boolean;
  /** What is fetched for its prompt before it starts. */
  context: "issue" | "failed-checks" | "reviews" | "test-reports" | null;
}

/** Everything that is launched and recorded as a run. */
export const AGENTS = {
  "task-analyst": { kind: "analyst", headless: false, context: "issue" },
  "ci-analyst": { kind: "analyst", headless: false, context: "failed-checks" },
  "pr-feedback": { kind: "analyst", headless: false, context: "reviews" },
  "task-feedback": { kind: "analyst", headless: false, context: "test-reports" },
  [RESOLVER]: { kind: "writer", headless: true, context: null },
  [YOLO_IMPLEMENT]: { kind: "writer", headless: true, context: null },
  [YOLO_COMMIT]: { kind: "scribe", headless: true, context: null },
  [STARTUP_SCRIPT]: { kind: "script", headless: true, context: null },
} as const satisfies Record<string, AgentTraits>;

export type LaunchName = keyof typeof AGENTS;
type NameOf<Kind> = { [Name in LaunchName]: typeof AGENTS[Name]["kind"] extends Kind ? Name : never }[LaunchName];
export type AnalystName = NameOf<"analyst">;
export type AgentName = Exclude<LaunchName, NameOf<"script">>;

export const LAUNCH_NAMES: readonly LaunchName[] = Object.keys(AGENTS) as LaunchName[];
export const AGENT_NAMES: readonly AgentName[] = LAUNCH_NAMES.filter((name) => !isScript(name));
export const ANALYST_NAMES: readonly AnalystName[] = LAUNCH_NAMES.filter(isAnalyst);

export function isAnalyst(name: string): name is AnalystName {
  return kindOf(name) === "analyst";
}

export function isWriter(name: string): name is NameOf<"writer"> {
  return kindOf(name) === "writer";
}

export function isYoloAgent(name: string): boolean {
  return name === YOLO_IMPLEMENT || name === YOLO_COMMIT;
}

export function isScript(name: string): name is NameOf<"script"> {
  return kindOf(name) === "script";
}

function kindOf(name: string): AgentTraits["kind"] | undefined {
  return (AGENTS as Record<string, AgentTraits>)[name]?.kind;
}
