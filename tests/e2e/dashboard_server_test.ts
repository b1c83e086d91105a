import assert from "node:assert/strict";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { listFolder, readText } from "../../src/platform/files.ts";
import { startDashboard } from "../support/browser.ts";
import { eventually, Sandbox } from "../support/sandbox.ts";
import { seedData } from "../support/seed_data.ts";

/** Unlike `fetch`, this sends whatever `Host` it is given. */
function send(url, { body, ...options } = {}) {
  return new Promise((resolve, reject) => {
    const answer = async (response) =>
      resolve({ status: response.statusCode, headers: response.headers, body: await text(response) });
    request(url, { agent: false, ...options }, answer).on("error", reject).end(body);
  });
}

function filesBelow(folder) {
  return listFolder(folder).flatMap(({ name, isDirectory }) => {
    const path = join(folder, name);
    return isDirectory ? [path, ...filesBelow(path)] : [[path, readText(path), Deno.statSync(path).mtime]];
  });
}

Deno.test("the dashboard answers to loopback and trusted names only, and follows changes to the list", async () => {
  await using box = new Sandbox();
  const { url } = await startDashboard(box);
  const statuses = () =>
    Promise.all(["localhost:1", "desk.example"].map(async (host) => (await send(url, { headers: { host } })).status));
  assert.deepEqual(await statuses(), [200, 400]);
  box.writeConfig({ dashboard_trusted_hosts: ["desk.example"] });
  assert.deepEqual(await statuses(), [200, 200]);
  box.writeConfig({ dashboard_trusted_hosts: ["desk.example", "*.example"] });
  assert.deepEqual(await statuses(), [200, 400]);

  const restart = await box.pablo(["web", "--port=0"]);
  assert.equal(restart.code, 1);
  assert.match(restart.stderr, /dashboard_trusted_hosts/);
});

Deno.test("an action needs a POST from the dashboard's own origin", async () => {
  await using box = new Sandbox();
  seedData(box.data(), { tasks: 1 });
  const { url } = await startDashboard(box);
  const force = async (options) =>
    (await send(`${url}/actions/force-state?project=shop&branch=shop-1&state=waiting`, options)).status;
  const state = () => JSON.parse(readText(box.data("state/shop/shop-1.json"))).state;

  assert.equal(await force({ headers: { origin: url } }), 403);
  assert.equal(await force({ method: "POST" }), 403);
  assert.equal(await force({ method: "POST", headers: { origin: "http://example.com" } }), 403);
  assert.equal(await force({ method: "POST", headers: { origin: url, "sec-fetch-site": "cross-site" } }), 403);
  assert.equal(state(), "in-progress");
  assert.equal(await force({ method: "POST", headers: { origin: url, "sec-fetch-site": "same-origin" } }), 200);
  assert.equal(state(), "waiting");
});

Deno.test("loading a page starts no program, changes no file, and always brings the content policy", async () => {
  await using box = new Sandbox();
  seedData(box.data(), { tasks: 8, events: 100 });
  const calls = join(box.root, "calls");
  for (const program of ["git", "gh", "acli", "linear", "orca-ide"]) box.standIn(program, `echo "$0" >>"${calls}"`);
  const { url } = await startDashboard(box);
  const before = filesBelow(box.home);
  const expected = {
    "/": 200,
    "/?type=nonsense": 200,
    "/task/shop/shop-1": 200,
    "/analytics?days=0&by=task": 200,
    "/analytics/task/shop/shop-9": 200,
    "/assets/page.js": 200,
    "/task/shop/shop-9": 200,
    "/task/shop/nothing": 404,
    "/closed": 200,
    "/run/nothing": 404,
    "/run/..%2F..%2Fstate/log": 404,
    "/task/nowhere/shop-1": 404,
    "/task/..%2Fstate%2Fshop/shop-1": 404,
    "/analytics/task/shop/nothing": 404,
    "/analytics/task/nowhere/shop-1": 404,
    "/assets/nothing.js": 404,
    "/dialogs/slack": 403,
  };
  for (const [path, status] of Object.entries(expected)) {
    const response = await send(url + path);
    assert.equal(response.status, status, path);
    assert.match(response.headers["content-security-policy"], /^default-src 'self';.*frame-ancestors 'none'/, path);
  }
  assert.deepEqual(filesBelow(box.home), before);
  assert.equal(readText(calls), null);
});

Deno.test("web opens the browser on request, and explains a port that is taken", async () => {
  await using box = new Sandbox();
  const opened = join(box.root, "opened");
  for (const opener of ["xdg-open", "open"]) box.standIn(opener, `echo "$1" >"${opened}"`);
  const { url } = await startDashboard(box, ["--open"]);
  assert.equal(await eventually("the browser", () => readText(opened)), `${url}\n`);

  box.writeConfig({ dashboard_port: Number(new URL(url).port) });
  const second = await box.pablo(["web"]);
  assert.equal(second.code, 1);
  assert.match(second.stderr, /^pablo: Cannot listen on port \d+: it is in use\n.*--port/);
});
