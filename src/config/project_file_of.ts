import { PabloError } from "../platform/errors.ts";
import type { Config } from "./config.ts";

/** The one file that defines a project, even if that file is broken in some other key than its name. */
export function projectFileOf(config: Config, name: string): { name: string; file: string } {
  const [broken, ...namesakes] = config.broken.filter((project) => project.name === name);
  if (!broken) return config.project(name);
  if (namesakes.length === 0) return { name, file: broken.file };
  throw new PabloError(`Cannot tell which file is project "${name}": ${broken.error}`, {
    hint: "Delete the one you do not want, or change the name in it.",
  });
}
