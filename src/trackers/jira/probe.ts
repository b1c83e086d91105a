import type { ToolProbe } from "../../platform/tool_probe.ts";
import { ACLI_ENVIRONMENT } from "./acli.ts";

/** acli keeps a separate login for each product. */
export function atlassianProbe(product: "jira" | "confluence"): ToolProbe {
  return {
    name: `acli ${product}`,
    argv: ["acli", product, "auth", "status"],
    env: ACLI_ENVIRONMENT,
    installHint: "Install Atlassian's acli: https://developer.atlassian.com/cloud/acli/guides/install-acli/",
    loginCommand: `acli ${product} auth login`,
  };
}
