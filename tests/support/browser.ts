import assert from "node:assert/strict";
import { chromium } from "playwright-core";
import { findTool } from "../../scripts/testing/tools.ts";
import { PABLO } from "./sandbox.ts";

const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export function startDashboard(box, args = []) {
  return startServer(box, ["web", ...args]);
}

/** Runs a command that serves, on a free port, until the sandbox is disposed of or `stop` is called. */
export async function startServer(box, args, port = ["--port=0"]) {
  const child = box.spawn([PABLO, ...args, ...port]);
  const stderr = new Response(child.stderr).text();
  let stopped;
  const stop = () =>
    stopped ??= Promise.try(() => child.kill()).catch(() => {}).then(() => Promise.all([child.status, stderr]));
  box.defer(stop);
  let output = "";
  for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
    const url = (output += text).match(/(http:\S+)\n/)?.[1];
    if (url) return { url, stop };
  }
  assert.fail(`pablo ${args[0]} did not start: ${await stderr}`);
}

/**
 * Shares one Chromium among the tests of a file. It returns a function that opens the sandbox's dashboard in a fresh
 * profile. Use that with `await using`: disposal fails on a console error or a request to any other origin.
 * `start` serves something else in the dashboard's place.
 */
export function useBrowser(start = startDashboard) {
  let launching;
  let home;
  Deno.test.afterAll(async () => {
    await (await launching)?.close();
    if (home) await Deno.remove(home, { recursive: true }).catch(() => {});
  });

  return async function openDashboard(box, options = {}) {
    home ??= Deno.makeTempDirSync({ dir: Deno.env.get("PABLO_TEST_SCRATCH") });
    launching ??= chromium.launch({
      executablePath: findTool("chromium"),
      args: QUIET,
      env: { HOME: home, PATH: "/usr/bin:/bin" },
    });
    const [browser, { url, stop }] = await Promise.all([launching, start(box)]);
    const context = await browser.newContext({
      baseURL: url,
      permissions: ["clipboard-read", "clipboard-write"],
      ...options,
    });
    context.setDefaultTimeout(120_000);
    const page = await context.newPage();
    const problems = [];
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("request", (request) => request.url().startsWith(`${url}/`) || problems.push(`Requested ${request.url()}`));
    const expected = [];
    return {
      page,
      url,
      stop,
      dialog: page.getByRole("dialog"),
      /** Chromium logs each failed request, also one that the test provokes. */
      expectFailure: (pattern) => expected.push(pattern),
      clipboard: () => page.evaluate(() => navigator.clipboard.readText()),
      async [Symbol.asyncDispose]() {
        await context.close();
        assert.deepEqual(problems.filter((problem) => !expected.some((pattern) => pattern.test(problem))), []);
      },
    };
  };
}
