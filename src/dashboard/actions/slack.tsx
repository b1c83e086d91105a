import { CopyButton } from "../components/controls.tsx";
import { Dialog } from "../components/dialog.tsx";
import { Notice, Warnings } from "../components/panels.tsx";
import { slackMessages } from "../slack_messages.ts";
import type { Action } from "./action.tsx";

export const SLACK: Action = {
  async Form({ visit }) {
    const messages = await slackMessages(visit.host, visit.config);
    return (
      <Dialog title="Slack messages" subtitle="Ready to paste. PABLO sends nothing.">
        {messages.map(({ title, text, failures }) => (
          <section aria-label={title}>
            <div class="heading">
              <h3>{title}</h3>
              {text && <CopyButton text={text} label="Copy" showLabel />}
            </div>
            {text && <pre class="block">{text}</pre>}
            {failures.length > 0 && <Notice tone="bad">{failures.map((failure) => <p>{failure}</p>)}</Notice>}
            {!text && failures.length === 0 && <p class="muted">No pull request is {title.toLowerCase()}.</p>}
          </section>
        ))}
        <Warnings messages={visit.warnings} />
      </Dialog>
    );
  },
};
