import { configJsonSchema } from "../../config/json_schema.ts";
import type { Call } from "../command.ts";

export function run({ terminal, choice }: Call): void {
  terminal.printJson(configJsonSchema(choice("kind", ["global", "project"])));
}
