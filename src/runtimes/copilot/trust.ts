import { parse } from "jsonc-parser";
import { join } from "node:path";
import * as z from "zod";
import { isInside, readText, realPath } from "../../platform/files.ts";
import type { TrustCheck } from "../target.ts";
import { INSTALLATION } from "./installation.ts";

const Settings = z.object({
  trustedFolders: z.array(z.string()).catch([]),
  disableAllHooks: z.boolean().catch(false),
}).catch({ trustedFolders: [], disableAllHooks: false });

/** Copilot writes comments at the top of its JSON files. */
function readSettings(path: string): z.infer<typeof Settings> {
  return Settings.parse(parse(readText(path) ?? "{}"));
}

export const missingTrust: TrustCheck = (host, top) => {
  const folder = INSTALLATION.configFolder(host);
  const { trustedFolders } = readSettings(join(folder, "config.json"));
  const untrusted = trustedFolders.some((trusted) => isInside(realPath(top), realPath(trusted))) ? [] : [{
    missing: "Copilot CLI does not trust this folder, so it runs agents without the guard",
    remedy: "Run copilot here, and have it remember that you trust the folder",
  }];
  const settings = ["settings.json", "settings.local.json"].map((name) => join(top, ".github/copilot", name));
  const switchedOff = [join(folder, "settings.json"), ...settings]
    .filter((path) => readSettings(path).disableAllHooks)
    .map((path) => ({
      missing: "Copilot CLI's hooks are switched off, so it runs agents without the guard",
      remedy: `Remove "disableAllHooks" from ${path}`,
    }));
  return [...untrusted, ...switchedOff];
};
