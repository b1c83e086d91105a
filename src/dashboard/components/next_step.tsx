import type { FC } from "hono/jsx";
import type { InboxEntry } from "../../inbox/inbox.ts";
import { isWebAddress } from "../links.ts";
import { ActionButton, type ButtonName } from "./action_button.tsx";
import { Command } from "./controls.tsx";

const BUTTON_OF_COMMAND: Readonly<Record<string, ButtonName>> = {
  "task:relaunch": "relaunch",
  "task:retrigger-ci": "rerun-ci",
  "task:ask-review": "ask-review",
  "task:state": "force-state",
  "task:close": "close",
  "sync:run": "sync",
};

/** The inbox's next command, and a button for it unless it needs a terminal. */
export const NextStep: FC<{ entry: InboxEntry; command: string }> = ({ entry, command }) => {
  const [program, verb = "", argument = ""] = command.split(" ");
  const name = program === "pablo" ? BUTTON_OF_COMMAND[verb] : undefined;
  const options = { only: argument.match(/^--only=(.+)/)?.[1], state: name === "force-state" ? argument : undefined };
  // Any other program is the forge's own, which opens the pull request.
  const url = program === "pablo" ? null : entry.pr?.url;
  const doubt = verb === "task:plan" ? entry.resolver_doubt : undefined;
  return (
    <>
      {name && <ActionButton name={name} task={entry} options={options} />}
      {doubt && <ActionButton name="checked" task={entry} options={{ doubt }} />}
      {url && isWebAddress(url) && <a class="button small" href={url} target="_blank" rel="noreferrer">Open</a>}
      <Command text={command} />
    </>
  );
};
