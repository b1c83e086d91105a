import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import type { Config } from "../config/config.ts";
import { loadConfig } from "../config/load_config.ts";
import { pathExists } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { ACTIONS } from "./actions/registry.ts";
import { ASSETS } from "./assets.ts";
import { Dialog } from "./components/dialog.tsx";
import { dataVersion } from "./live.ts";
import { AnalyticsPage } from "./pages/analytics_page.tsx";
import { BoardPage } from "./pages/board_page.tsx";
import { ClosedPage } from "./pages/closed_page.tsx";
import { ErrorPage } from "./pages/error_page.tsx";
import { HistoryPage } from "./pages/history_page.tsx";
import { requireRun, RunPage } from "./pages/run_page.tsx";
import { TaskPage } from "./pages/task_page.tsx";
import { isSameOriginPost, isTrustedHost } from "./request_guard.ts";
import { NotFoundError, type Visit } from "./visit.ts";

const MAX_FORM_BYTES = 4 * 1024 * 1024;

/** Dialogs are posted too, since some of them ask git or GitHub. */
const POSTED_PATHS = /^\/(dialogs|actions)\//;

const SECURITY_HEADERS = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'self'"],
    baseUri: ["'none'"],
    formAction: ["'self'"],
    frameAncestors: ["'none'"],
    objectSrc: ["'none'"],
  },
  xFrameOptions: "DENY",
  referrerPolicy: "same-origin",
  // Both need TLS, which the dashboard does not speak.
  strictTransportSecurity: false,
  crossOriginOpenerPolicy: false,
});

type App = Hono<{ Variables: { config: Promise<Config> } }>;

export function createApp(host: Host): App {
  const app: App = new Hono();

  const visitOf = async (c: Context): Promise<Visit> => {
    const warnings: string[] = [];
    const posted = c.req.method === "POST" ? Object.fromEntries(new URLSearchParams(await c.req.text())) : {};
    return {
      // The folder that the server was started in must not pick a project, and may be a worktree that gets closed.
      host: { ...host, cwd: "/", warn: (message) => warnings.push(message) },
      config: await c.get("config"),
      warnings,
      query: { ...c.req.query(), ...posted },
    };
  };

  app.use(SECURITY_HEADERS, async (c, next) => {
    c.header("Cache-Control", "no-store");
    const loading = loadConfig(host);
    c.set("config", loading);
    const trusted = await loading.then((config) => config.setting("dashboard_trusted_hosts")).catch(() => []);
    if (!isTrustedHost(c.req.header("host"), trusted)) {
      return c.text("This host name is not listed in dashboard_trusted_hosts.\n", 400);
    }
    const onlyReads = ["GET", "HEAD"].includes(c.req.method) && !POSTED_PATHS.test(c.req.path);
    if (!onlyReads && !isSameOriginPost(c.req.raw)) return c.text("Only the dashboard's own pages may post.\n", 403);
    await next();
  }, bodyLimit({ maxSize: MAX_FORM_BYTES }));

  app.get("/", async (c) => c.html(<BoardPage visit={await visitOf(c)} />));
  app.get("/task/:project/:branch{.+}", async (c) => c.html(<TaskPage visit={await visitOf(c)} {...c.req.param()} />));
  app.get("/closed", async (c) => c.html(<ClosedPage visit={await visitOf(c)} />));
  app.get("/run/:runId", async (c) => c.html(<RunPage visit={await visitOf(c)} {...c.req.param()} />));
  app.get("/run/:runId/log", (c) => {
    const { log } = requireRun(host, c.req.param("runId"));
    if (!log || !pathExists(log)) throw new NotFoundError("This run has no log");
    const headers = { "Content-Type": "text/plain; charset=utf-8" };
    // Nobody would read the answer to a HEAD, and so nobody would close the file.
    return c.req.method === "HEAD" ? c.body(null, 200, headers) : c.body(Deno.openSync(log).readable, 200, headers);
  });
  app.get("/version", (c) => c.text(dataVersion(host)));
  app.get("/analytics", async (c) => c.html(<AnalyticsPage visit={await visitOf(c)} />));
  app.get(
    "/analytics/task/:project/:branch{.+}",
    async (c) => c.html(<HistoryPage visit={await visitOf(c)} {...c.req.param()} />),
  );

  for (const [name, { type, text }] of ASSETS) {
    app.get(`/assets/${name}`, (c) => c.body(text, 200, { "Content-Type": `${type}; charset=utf-8` }));
  }

  for (const [name, { Form, perform }] of Object.entries(ACTIONS)) {
    app.post(`/dialogs/${name}`, async (c) => c.html(<Form visit={await visitOf(c)} />));
    if (!perform) continue;
    app.post(`/actions/${name}`, async (c) => {
      const visit = await visitOf(c);
      try {
        return await c.html(<>{await perform(visit)}</>);
      } catch (error) {
        return await c.html(<Form visit={visit} error={error} />, 422);
      }
    });
  }

  app.notFound((c) => c.html(<ErrorPage error={new NotFoundError("There is no page at this address")} />, 404));
  app.onError((error, c) => {
    if (error instanceof HTTPException) return error.getResponse();
    const status = error instanceof NotFoundError ? 404 : 500;
    if (!POSTED_PATHS.test(c.req.path)) return c.html(<ErrorPage error={error} />, status);
    return c.html(<Dialog title="That did not work" error={error} />, status);
  });
  return app;
}
