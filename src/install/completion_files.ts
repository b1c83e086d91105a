import { join } from "node:path";
import type { Host } from "../platform/host.ts";
import {
  type ChangeOutcome,
  type InstallChange,
  type MarkedPath,
  placeMarkedFile,
  removeMarkedFile,
} from "./changes.ts";
import { COMPLETION_SCRIPTS } from "./completion/scripts.ts";
import { SHELL_NAMES, type ShellName } from "./completion/shells.ts";
import { fishFolder, inHome } from "./locations.ts";
import { shellName } from "./path_block.ts";

/** For shells that do not always look in the folder by themselves. */
const LOADING_ADVICE: Partial<Record<ShellName, string>> = {
  bash:
    'Without the bash-completion package, add this to ~/.bashrc for Tab completion: eval "$(pablo completion bash)"',
  zsh: 'For Tab completion, add this to ~/.zshrc after compinit: eval "$(pablo completion zsh)"',
};

export function installCompletion(host: Host): ChangeOutcome {
  const shell = SHELL_NAMES.find((name) => name === shellName(host));
  if (!shell) return { changes: [], notes: [] };
  const change = placeMarkedFile(host, { ...completionFile(host, shell), content: COMPLETION_SCRIPTS[shell] });
  const advice = change.kind === "created" && LOADING_ADVICE[shell];
  return { changes: [change], notes: advice ? [advice] : [] };
}

export function removeCompletion(host: Host): InstallChange[] {
  return SHELL_NAMES.flatMap((shell) => removeMarkedFile(completionFile(host, shell)));
}

function completionFile(host: Host, shell: ShellName): MarkedPath {
  const data = host.env.XDG_DATA_HOME || inHome(host, ".local/share");
  const paths = {
    bash: join(data, "bash-completion/completions/pablo"),
    zsh: join(data, "zsh/site-functions/_pablo"),
    fish: join(fishFolder(host), "completions/pablo.fish"),
  };
  return { path: paths[shell], marker: "pablo-completion" };
}
