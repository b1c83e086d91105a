import assert from "node:assert/strict";
import { join } from "node:path";
import { execute, parse, validate } from "graphql";
import { stringify } from "yaml";
import { LocalProject, user } from "./local_gitlab/project.ts";
import { complexityOf, MAX_COMPLEXITY, SCHEMA } from "./local_gitlab/schema.ts";

const TOKEN = "dummy-token";
const notFound = () => Response.json({ message: "404 Not found" }, { status: 404 });

/**
 * A GitLab on loopback for the real `glab` of this sandbox. Declare the test with `needs("glab")`. A query that does not
 * fit the schema, or an unknown route, fails the test.
 */
export class LocalGitLab {
  projects = [];
  /** Each request's method and path. */
  requests = [];
  /** Field names to refuse, as an older server does. */
  lackingFields = [];
  maxComplexity = MAX_COMPLEXITY;
  /** When set, it gives the answer to every request. */
  failure = null;
  #unexpected = [];

  /** `name` is the server's in glab's login. By default that is its address, with the port. */
  constructor(box, name?) {
    const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => this.#answer(request));
    const address = `127.0.0.1:${server.addr.port}`;
    this.host = name ?? address;
    const folder = join(box.home, ".config/glab-cli");
    this.logIn = (token = TOKEN) => {
      const hosts = { [this.host]: { token, api_host: address, api_protocol: "http" } };
      box.write(
        join(folder, "config.yml"),
        stringify({ host: this.host, check_update: false, telemetry: false, hosts }),
        0o600,
      );
    };
    this.logIn();
    box.useTool("glab");
    Object.assign(box.env, { GLAB_CONFIG_DIR: folder, GLAB_CHECK_UPDATE: "false", GLAB_SEND_TELEMETRY: "false" });
    box.defer(async () => {
      await server.shutdown();
      assert.deepEqual(this.#unexpected, [], "The local GitLab got requests that it cannot answer");
    });
  }

  addProject(path = "acme/web/shop") {
    this.projects.push(new LocalProject(`http://${this.host}`, path));
    return this.projects.at(-1);
  }

  #project(path) {
    return this.projects.find(({ fullPath }) => fullPath === path);
  }

  async #answer(request) {
    const url = new URL(request.url);
    const route = `${request.method} ${url.pathname}`;
    const body = await request.text();
    this.requests.push(route);
    if (this.failure) return this.failure();
    const token = request.headers.get("private-token");
    if (token && token !== TOKEN) return Response.json({ message: "401 Unauthorized" }, { status: 401 });
    if (route === "POST /api/graphql" && request.headers.get("content-type") === "application/json") {
      return Response.json(await this.#graphql(JSON.parse(body), Boolean(token)));
    }
    if (!token) return Response.json({ message: "401 Unauthorized" }, { status: 401 });
    if (route === "GET /api/v4/user") return Response.json({ username: "author" });
    const [, path = "", rest] = url.pathname.match(/^\/api\/v4\/projects\/([^/]+)\/?(.*)/) ?? [];
    const answer = REST[`${request.method} ${rest?.replace(/\d+/, "N")}`];
    if (!answer) this.#unexpected.push(route);
    const project = this.#project(decodeURIComponent(path));
    return project && answer?.(project, rest.match(/\d+/)?.[0], url, body) || notFound();
  }

  async #graphql({ query, variables }, isLoggedIn) {
    const refuse = (message) => ({ errors: [{ message }] });
    const lacking = this.lackingFields.find((name) => query.includes(name));
    if (lacking) return refuse(`Field '${lacking}' doesn't exist on type 'MergeRequest'`);
    const document = parse(query);
    const [invalid] = query.length > 10_000 ? [new Error("Query too large")] : validate(SCHEMA, document);
    if (invalid) return this.#unexpected.push(invalid.message), refuse(invalid.message);
    const [{ selectionSet, operation }] = document.definitions;
    const score = complexityOf(selectionSet, SCHEMA.getRootType(operation), variables);
    if (score > this.maxComplexity) {
      return refuse(`Query has complexity of ${score}, which exceeds max complexity of ${this.maxComplexity}`);
    }
    const mutation = (change) => ({ input }) => ({
      errors: change(this.#project(input.projectPath).mergeRequest(input), input) ?? [],
    });
    const rootValue = {
      currentUser: isLoggedIn ? user("author") : null,
      project: ({ fullPath }) => isLoggedIn ? this.#project(fullPath) : null,
      mergeRequestSetDraft: mutation((request, { draft }) => request.setDraft(draft)),
      mergeRequestReviewerRereview: mutation((request, { userId }) => {
        const login = userId.split("/").at(-1);
        if (!request.reviewStates.has(login)) return ["Reviewer not found"];
        request.reviewStates.set(login, "UNREVIEWED");
        request.approvers.delete(login);
      }),
    };
    return await execute({ schema: SCHEMA, document, rootValue, variableValues: variables });
  }
}

const started = (pipeline) => pipeline && Response.json({ id: pipeline.number }, { status: 201 });

const REST = {
  "GET ": ({ number }) => Response.json({ id: number }),
  "GET issues/N": (project, iid) => project.issue({ iid }) && Response.json({ author: { username: "author" } }),
  "GET members/all": ({ members = {} }, _id, url) =>
    pageOf(
      url,
      Object.entries(members).filter(([login]) => login.includes(url.searchParams.get("query").toLowerCase()))
        .map(([username, access_level]) => ({ username, access_level })),
    ),
  "POST merge_requests"(project, _id, _url, body) {
    project.posted = JSON.parse(body);
    return Response.json({ iid: project.openRequest(project.posted.source_branch).number }, { status: 201 });
  },
  "GET jobs/N/trace"({ pipelines }, id) {
    const job = pipelines.flatMap(({ all }) => all).find((job) => job.id === `gid://gitlab/Ci::Build/${id}`);
    return job && new Response(`section_start:1:step_script\r\x1b[0K\x1b[31m${job.log ?? ""}\x1b[0m\n`);
  },
  "POST pipelines/N/retry": ({ pipelines }, id) =>
    started(pipelines.find(({ number }) => number === Number(id))?.retry()),
  "POST merge_requests/N/pipelines": (project, iid) => started(project.mergeRequest({ iid })?.runPipeline("CREATED")),
  "GET merge_requests/N/resource_label_events": (project, iid, url) =>
    pageOf(
      url,
      project.mergeRequest({ iid })?.events.map(({ action, createdAt, label }) => (
        { action: action.toLowerCase(), created_at: createdAt, label: { name: label.title } }
      )),
    ),
  "GET merge_requests/N/discussions": (project, iid, url) =>
    pageOf(
      url,
      project.mergeRequest({ iid })?.threads.map(({ all, resolvable, resolved, path }) => ({
        notes: all.map(({ number, body, author, system, createdAt }) => ({
          ...{ id: number, body, author, system, created_at: createdAt, resolvable },
          ...path && { resolved, position: { new_path: path, new_line: 1, old_line: null } },
        })),
      })),
    ),
};

function pageOf(url, items) {
  if (!items) return null;
  const [page, size] = [Number(url.searchParams.get("page") ?? 1), Number(url.searchParams.get("per_page") ?? 20)];
  url.searchParams.set("page", String(page + 1));
  const headers = page * size < items.length ? { Link: `<${url}>; rel="next"` } : {};
  return Response.json(items.slice((page - 1) * size, page * size), { headers });
}
