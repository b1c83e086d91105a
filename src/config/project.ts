import type { AgentName } from "../domain/agent_name.ts";
import type { ForgeName } from "../domain/forge_name.ts";
import type { ProjectSettings } from "./keys.ts";

type SectionOf<Name> = Name extends `${infer Section}.${string}` ? Section : never;

/** Turns `{ "sync.strategy": T }` into `{ sync: { strategy: T } }`. */
type InSections<Flat> =
  & { [Name in keyof Flat as Exclude<Name, `${string}.${string}`>]: Flat[Name] }
  & {
    [Section in SectionOf<keyof Flat>]: {
      [Name in keyof Flat as Name extends `${Section}.${infer Child}` ? Child : never]: Flat[Name];
    };
  };

/** A project's effective settings, under the names of its YAML file. Inheritance is applied and `~` is expanded. */
export interface Project extends InSections<Omit<ProjectSettings, "default_model">> {
  /** The file it came from. */
  file: string;
  repo: InSections<ProjectSettings>["repo"] & { forge: ForgeName };
  worktrees_root: string;
  close: { rebuildable: string[] };
  /** The `analysts` entry is already spread over the four analysts. */
  agents: { sandbox: ProjectSettings["agents.sandbox"]; allow_commands: Record<AgentName, string[]> };
  /** The model that each agent launches with; null leaves the choice to the runtime. */
  models: Record<AgentName, string | null>;
}
