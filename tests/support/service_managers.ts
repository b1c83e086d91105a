import assert from "node:assert/strict";
import { join } from "node:path";
import { listFolder, readText } from "../../src/platform/files.ts";
import { shellQuote } from "../../src/platform/shell_quote.ts";
import { needs } from "./sandbox.ts";

export const ALL_ACTIVE = ["pablo-dispatch.timer", "pablo-prune.timer", "pablo-watch.service", "pablo-web.service"];

/** Strict stand-ins, which start nothing: a call that they do not know fails the test when the sandbox ends. */
function standIns(box, scripts) {
  const state = join(box.root, "service-manager");
  Deno.mkdirSync(join(state, "active"), { recursive: true });
  for (const [name, cases] of Object.entries(scripts)) {
    box.standIn(
      name,
      `PATH=/usr/bin:/bin; cd ${shellQuote(state)}; echo "${name} $*" >> calls
unexpected() { echo "${name} $1" >> unexpected; exit 64; }
case "$*" in
${cases}
  *) unexpected "$*" ;;
esac`,
    );
  }
  box.defer(() => assert.equal(readText(join(state, "unexpected")), null));
  return {
    state,
    active: () => listFolder(join(state, "active")).map(({ name }) => name),
    calls: () => (readText(join(state, "calls")) ?? "").split("\n").filter(Boolean),
  };
}

/** Options for a test in which the executable itself talks to systemd. On macOS it would choose launchd. */
export const needsSystemd = (...tools) => needs("systemd-analyze", ...tools);

export function useSystemd(box) {
  return standIns(box, {
    systemctl: `
  "--user show-environment") ;;
  "--user daemon-reload") ls "$HOME/.config/systemd/user" > known ;;
  "--user enable pablo-"*) shift 2; for unit; do grep -qx "$unit" known || unexpected "enable $unit"; done ;;
  "--user restart pablo-"*)
    [ ! -e refuse ] || { echo "Job failed" >&2; exit 1; }
    shift 2; for unit; do grep -qx "$unit" known && touch "active/$unit" || unexpected "restart $unit"; done ;;
  "--user disable --now pablo-"*) [ -f "$HOME/.config/systemd/user/$4" ] || unexpected "$*"; rm -f "active/$4" ;;
  "--user is-active pablo-"*) [ -e "active/$3" ] || exit 3 ;;`,
    loginctl: `"--no-ask-password enable-linger") ;;`,
  });
}

/** As in a container. */
export function useNoScheduler(box) {
  return standIns(box, { systemctl: `"--user show-environment") echo "Failed to connect to bus" >&2; exit 1 ;;` });
}

/** Like launchd, it is slow to let go: a job shows once more after `bootout`, and the next `bootstrap` fails. */
export function useLaunchd(box) {
  const domain = `gui/${Deno.uid()}`;
  return standIns(box, {
    launchctl: `
  "print ${domain}") ;;
  "print ${domain}/com.pablo."*) job=\${2##*/}; [ -e "active/$job" ] || rm "leaving-$job" 2>/dev/null || exit 113 ;;
  "bootout ${domain}/com.pablo."*) job=\${2##*/}; rm "active/$job" || unexpected "$*"; touch "leaving-$job" "busy-$job" ;;
  "bootstrap ${domain} "*.plist)
    job=$(basename "$3" .plist)
    [ -f "$3" ] && [ ! -e "active/$job" ] && [ ! -e "leaving-$job" ] || unexpected "$*"
    if [ -e refuse ] || rm "busy-$job" 2>/dev/null; then echo "Bootstrap failed: 5: Input/output error" >&2; exit 5; fi
    touch "active/$job" ;;`,
  });
}

/** A service's command and environment, read by systemd's rules for quoting and specifiers. */
export function readUnit(box, name) {
  const text = Deno.readTextFileSync(join(box.home, ".config/systemd/user", name));
  const values = (key) =>
    [...text.matchAll(new RegExp(`^${key}=(.*)$`, "gm"))].flatMap(([, line]) => {
      assert.doesNotMatch(line.replaceAll("%%", ""), /%/, "an unescaped specifier");
      return line.replaceAll("%%", "%").match(/"(\\.|[^"\\])*"|\S+/g)
        .map((word) => word.startsWith('"') ? JSON.parse(word) : word);
    });
  const env = Object.fromEntries(values("Environment").map((pair) => pair.split(/=(.*)/s).slice(0, 2)));
  return { text, argv: values("ExecStart").map((word) => word.split("$$").join("$")), env };
}
