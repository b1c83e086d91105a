import type { FC } from "hono/jsx";
import { isLater } from "../../platform/clock.ts";
import type { Host } from "../../platform/host.ts";
import { plural } from "../../platform/wording.ts";
import { SYNC_ICONS, type SyncAction, type SyncReport } from "../../sync/report.ts";
import { resumeCommands } from "../../sync/resume_commands.ts";
import { readLastSync, readSyncHistory } from "../../sync/sync_log.ts";
import { Command } from "../components/controls.tsx";
import { Card } from "../components/panels.tsx";
import { Age } from "../components/time.tsx";
import { toneOf } from "../components/tone.ts";

const TROUBLE: readonly SyncAction[] = ["conflict", "lease-failed", "local-rewrite", "remote-rewrite", "error"];
const EARLIER_SHOWN = 5;

/** Nothing before the project's first sync. */
export const SyncCard: FC<{ host: Host; project: string }> = ({ host, project }) => {
  const last = readLastSync(host, project);
  if (!last) return null;
  const now = host.now();
  const changed = last.reports.filter(({ action }) => action !== "up-to-date");
  const current = last.reports.length - changed.length;
  const earlier = readSyncHistory(host, project, { only: TROUBLE })
    .filter(({ timestamp }) => isLater(last.timestamp, timestamp))
    .flatMap(({ timestamp, reports }) => reports.map((report) => ({ timestamp, report }))).slice(0, EARLIER_SHOWN);
  return (
    <Card
      id={`sync-${project}`}
      title={`Last sync of ${project}`}
      aside={
        <span class="detail">
          {last.strategy} · <Age of={last.timestamp} now={now} />
        </span>
      }
    >
      <ul class="list">
        {last.reports.length === 0 && <li class="muted">There was no worktree to sync.</li>}
        {current > 0 && <li class="muted">{plural(current, "task")} up to date</li>}
        {changed.map((report) => (
          <li>
            <SyncResult report={report} />
            {resumeCommands(project, report).map((command) => <Command text={command} />)}
          </li>
        ))}
      </ul>
      {earlier.length > 0 && (
        <details>
          <summary>Earlier</summary>
          <ul class="list">
            {earlier.map(({ timestamp, report }) => (
              <li>
                <SyncResult report={report} />
                <p class="detail">
                  <Age of={timestamp} now={now} />
                </p>
              </li>
            ))}
          </ul>
        </details>
      )}
    </Card>
  );
};

export const SyncResult: FC<{ report: SyncReport }> = (
  { report: { branch, action, behind, ahead, detail, conflict_files: files } },
) => (
  <>
    <div class="spread">
      <span>{branch}</span>
      <span class={`badge ${toneOf(action)}`}>{SYNC_ICONS[action]} {action}</span>
    </div>
    {(action === "synced" || action === "would-sync") && <p class="detail">behind {behind}, ahead {ahead}</p>}
    {files.map((file) => <code>{file}</code>)}
    {detail && (action === "conflict" ? <pre class="block excerpt">{detail}</pre> : <p class="detail">{detail}</p>)}
  </>
);
