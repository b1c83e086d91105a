import { checkForUpdate, rollBack, updateTo } from "../../install/update.ts";
import { UsageError } from "../../platform/errors.ts";
import type { Call } from "../command.ts";

export async function run(call: Call): Promise<void> {
  const { host, terminal } = call;
  const release = call.text("release");
  const options = { install: !call.flag("no-install") };
  if (call.wantsJson && !call.flag("check")) throw new UsageError("--format=json goes only with --check");
  if (call.flag("rollback")) {
    if (release || call.flag("check")) throw new UsageError("--rollback takes neither a release nor --check");
    return terminal.print(`Rolled back to ${await rollBack(host, options)}.`);
  }

  const check = await checkForUpdate(host, release);
  const target = check.requested ?? check.latest;
  if (call.wantsJson) return terminal.printJson(check);
  if (!check.update_available || !target) {
    return terminal.print(`PABLO ${check.current} is ${check.requested ? "already installed" : "up to date"}.`);
  }
  if (call.flag("check")) {
    return terminal.print(`PABLO ${check.current} is installed. To get ${target}, run: pablo update ${target}`);
  }
  terminal.note(`Downloading PABLO ${target}`);
  await updateTo(host, target, options);
  terminal.print(`Updated from ${check.current} to ${target}. To go back: pablo update --rollback`);
}
