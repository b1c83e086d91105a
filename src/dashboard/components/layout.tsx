import { raw } from "hono/html";
import type { FC, PropsWithChildren } from "hono/jsx";
import { dialogPath } from "../links.ts";
import { Menu } from "./controls.tsx";
import { Dialog } from "./dialog.tsx";
import { Icon } from "./icon.tsx";
import { Notice } from "./panels.tsx";

type LayoutProps = PropsWithChildren<{
  title: string;
  section?: "board" | "closed" | "analytics";
  /** The page refreshes itself. */
  live?: boolean;
  hasCharts?: boolean;
}>;

export const Layout: FC<LayoutProps> = ({ title, section, live, hasCharts, children }) => (
  <>
    {raw("<!DOCTYPE html>")}
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${title} · PABLO`}</title>
        <link rel="icon" href="/assets/logo.svg" />
        <link rel="stylesheet" href="/assets/style.css" />
        <script src="/assets/theme.js" />
        {live && <script defer src="/assets/idiomorph.js" />}
        <script type="module" src="/assets/page.js" />
        {hasCharts && <script defer src="/assets/echarts.js" />}
        {hasCharts && <script type="module" src="/assets/charts.js" />}
      </head>
      <body>
        <a class="skip-link" href="#content">Skip to the content</a>
        <TopBar section={section} />
        <main id="content" data-live={live ? "" : undefined}>{children}</main>
        <ScriptedParts />
      </body>
    </html>
  </>
);

const TopBar: FC<Pick<LayoutProps, "section">> = ({ section }) => (
  <header class="top">
    <div>
      <a class="brand" href="/">
        <img src="/assets/logo.svg" width="26" height="26" alt="" />
        <span class="label">PABLO</span>
      </a>
      <nav aria-label="Pages">
        <a href="/" aria-current={section === "board" ? "page" : undefined}>Board</a>
        <a href="/closed" aria-current={section === "closed" ? "page" : undefined}>Closed</a>
        <a href="/analytics" aria-current={section === "analytics" ? "page" : undefined}>Analytics</a>
      </nav>
      <Menu id="themes" label="Theme" icon="sun" class="button quiet">
        <button type="button" data-set-theme="light">
          <Icon name="sun" />Light
        </button>
        <button type="button" data-set-theme="dark">
          <Icon name="moon" />Dark
        </button>
        <button type="button" data-set-theme="system">
          <Icon name="desktop" />System
        </button>
      </Menu>
      <button type="button" class="button" data-dialog={dialogPath("slack")}>
        <Icon name="comment" />
        <span class="label">Slack messages</span>
      </button>
      <button type="button" class="button primary" data-dialog={dialogPath("new-task")}>
        <Icon name="plus" />
        <span class="label">New task</span>
      </button>
    </div>
  </header>
);

/** These lie outside `<main>`, where a refresh does not reach. */
const ScriptedParts: FC = () => (
  <>
    <div id="stale" hidden>
      <Notice tone="warn">
        <p>
          This page is out of date: <code>pablo web</code> is not answering. It will catch up by itself.
        </p>
      </Notice>
    </div>
    <div id="announcer" class="unseen" role="status" />
    <dialog id="dialog" aria-labelledby="dialog-title" />
    <template id="dialog-loading">
      <Dialog title="One moment">
        <p class="loading">Loading…</p>
      </Dialog>
    </template>
    <template id="dialog-unreachable">
      <Dialog title="No answer">
        <Notice tone="bad">
          <p>
            The request was refused or did not get through. Check that <code>pablo web</code>{" "}
            is running. The page then shows what is true now.
          </p>
        </Notice>
      </Dialog>
    </template>
  </>
);
