import assert from "node:assert/strict";
import { join } from "node:path";
import { stringify } from "yaml";
import { sleep } from "../../src/platform/clock.ts";
import { answerGraphql } from "./local_github/graphql.ts";
import { LocalRepository } from "./local_github/repository.ts";
import { answerRest } from "./local_github/rest.ts";

const TOKEN = "dummy-token";
const QUOTA = "API rate limit exceeded for user ID 1.";
const TOO_HEAVY = "Resource limits for this query exceeded.";

const FAILURES = {
  "401": () => Response.json({ message: "Bad credentials" }, { status: 401 }),
  "502": () => new Response("<html><h1>502 Bad Gateway</h1></html>", { status: 502 }),
  "504": () => Response.json({ message: "We couldn't respond to your request in time." }, { status: 504 }),
  "rate-limit": (request) =>
    request.query
      ? Response.json({ errors: [{ type: "RATE_LIMITED", message: QUOTA }] })
      : Response.json({ message: QUOTA }, { status: 403 }),
  "secondary-rate-limit": () =>
    Response.json({ message: "You have exceeded a secondary rate limit." }, { status: 403 }),
  "retry-after": () =>
    Response.json({ message: "Too many requests" }, { status: 429, headers: { "Retry-After": "600" } }),
  /** A query that is too heavy is answered in part. */
  "resource-limit": async (_request, answer) => {
    const { data } = await (await answer()).json();
    const errors = Object.keys(data).map((alias) => ({
      type: "RESOURCE_LIMITS_EXCEEDED",
      path: [alias],
      message: TOO_HEAVY,
    }));
    return Response.json({ data: Object.fromEntries(Object.keys(data).map((alias) => [alias, null])), errors });
  },
  /** The request takes effect, and then the reply is a 502. */
  "lost-reply": async (_request, answer) => {
    await answer();
    return FAILURES["502"]();
  },
};

/**
 * A GitHub for the real `gh` of this sandbox. Declare the test with `needs("gh")`.
 *
 *     const github = await startLocalGitHub(box);
 *     const shop = github.addRepository("acme/shop", await box.createRepository());
 *     const pull = shop.openPullRequest("shop-1", { draft: true });
 *     pull.check("test", "FAILURE", { log: "Error: no hat" });
 */
export function startLocalGitHub(box) {
  const github = new LocalGitHub(box);
  const listening = Promise.withResolvers();
  const server = Deno.serve({ path: github.socket, onListen: listening.resolve }, (request) => github.answer(request));
  box.useTool("gh");
  Object.assign(box.env, { GH_CONFIG_DIR: github.configFolder, GH_TELEMETRY: "false", GH_NO_UPDATE_NOTIFIER: "1" });
  box.write(join(github.configFolder, "config.yml"), stringify({ version: "1", http_unix_socket: github.socket }));
  github.logIn();
  box.defer(async () => {
    await server.shutdown();
    assert.deepEqual(github.unexpected, [], "The local GitHub got requests that it cannot answer");
  });
  return listening.promise.then(() => github);
}

class LocalGitHub {
  /** The login of the user whom gh speaks for. */
  viewer = "author";
  latencyMs = 0;
  /** What a query's `rateLimit` says is left of 5,000 points. They are renewed half an hour from `now`. */
  remainingPoints = 5000;
  /** Field names to reject, as an older Enterprise server does. */
  lackingFields = [];
  /** Every request: `{host, method, path, query, variables}`. */
  requests = [];
  /** Each change asked for through gh: `{action, repository, number}`. Actions: create, ready, draft, rerun, rerun-failed-jobs, request-review; any other is refused. */
  writes = [];
  /** Unknown routes and invalid queries. The test fails unless this is empty at its end. */
  unexpected = [];
  repositories = [];
  /** The clock of events that are not given a time. */
  now = () => new Date();
  #failures = [];
  // gh caches logs by run id, in a folder that sandboxes share.
  #lastId = Math.floor(Math.random() * 1e9);

  constructor(box) {
    this.box = box;
    this.socket = join(box.root, "github.sock");
    this.configFolder = join(box.home, ".config/gh");
  }

  /** `slug` is `[host/]owner/name`. With the result of `box.createRepository()`, heads follow pushes to its remote. */
  addRepository(slug = "acme/shop", checkout = {}) {
    const repository = new LocalRepository(this, slug, checkout);
    this.repositories.push(repository);
    this.logIn();
    return repository;
  }

  /** Answers with one of FAILURES, `times` times, the requests that `when` accepts. */
  fail(kind, { times = Infinity, when = (_request) => true } = {}) {
    assert.ok(FAILURES[kind], `Unknown failure ${kind}`);
    this.#failures.push({ respond: FAILURES[kind], times, when });
  }

  recover() {
    this.#failures = [];
  }

  logIn() {
    const hosts = ["github.com", ...this.repositories.map(({ host }) => host)];
    const logins = hosts.map((host) => [host, { user: this.viewer, oauth_token: TOKEN, git_protocol: "https" }]);
    this.box.write(join(this.configFolder, "hosts.yml"), stringify(Object.fromEntries(logins)));
  }

  logOut() {
    this.box.write(join(this.configFolder, "hosts.yml"), "");
  }

  /** Waits until the next event's time is later than that of every event so far. */
  async nextSecond() {
    const second = Math.floor(Date.now() / 1000);
    while (Math.floor(Date.now() / 1000) === second) await sleep(1000 - Date.now() % 1000);
  }

  /** A time as GitHub gives it: in whole seconds. */
  time(at = this.now()) {
    return `${new Date(at).toISOString().slice(0, 19)}Z`;
  }

  nextId() {
    return ++this.#lastId;
  }

  findRepository(host, slug) {
    return this.repositories.find((one) => one.host === host && one.slug.toLowerCase() === slug.toLowerCase());
  }

  async answer(incoming) {
    const url = new URL(incoming.url.replace(/^[^/]*\/\/[^/]*/, "http://localhost"));
    const host = incoming.headers.get("host").replace(/^api\.(?=github\.com$)/, "");
    const path = host === "github.com" ? url.pathname : url.pathname.replace(/^\/api(\/v3)?/, "") || "/";
    const body = await incoming.text();
    const { query, variables } = path === "/graphql" ? JSON.parse(body) : {};
    const request = { host, method: incoming.method, path, query, variables, body };
    this.requests.push(request);

    const failure = this.#failures.find(({ times, when }) => times > 0 && when(request));
    if (failure) failure.times--;
    if (this.latencyMs > 0) await sleep(this.latencyMs);
    const isSigned = path.startsWith("/signed/") || incoming.headers.get("authorization")?.endsWith(` ${TOKEN}`);
    if (!isSigned) return FAILURES["401"]();
    const answer = () => query ? answerGraphql(this, request) : answerRest(this, request, url.searchParams);
    const response = await (failure ? failure.respond(request, answer) : answer());
    if (query) response.headers.set("Date", this.now().toUTCString());
    return response;
  }
}
