import assert from "node:assert/strict";
import { userInfo } from "node:os";
import { join } from "node:path";
import { findTool } from "../../scripts/testing/tools.ts";
import { appendText } from "../../src/platform/files.ts";
import { eventually, Sandbox } from "./sandbox.ts";

/** `author` owns the repositories and is the one logged in. Gitea lets nobody approve their own work. */
const USERS = ["author", "reviewer"];

/** A workflow for `.gitea/workflows/`, whose job {@link LocalGitea.takeJob} can take. */
export const WORKFLOW =
  "name: ci\non: [pull_request]\njobs:\n  test:\n    runs-on: played\n    steps:\n      - run: make\n";

/**
 * The real Gitea on loopback. It takes seconds to start, so a test file starts one, and each step has a sandbox and a
 * repository of its own:
 *
 *     await using gitea = await LocalGitea.start();
 *     await t.step("…", async () => {
 *       await using box = new Sandbox();
 *       await gitea.logIn(box);
 *       const { path, slug } = await gitea.createRepository(box);
 *     });
 */
export class LocalGitea {
  #box = new Sandbox();
  #tokens = {};
  #runners = new Map();
  #repositories = 0;
  /** `127.0.0.1:<port>` */
  host;
  url;

  /** `settings` is more text for app.ini. */
  static async start({ settings = "" } = {}) {
    const gitea = new LocalGitea();
    try {
      await gitea.#start(settings);
    } catch (error) {
      await gitea[Symbol.asyncDispose]();
      throw error;
    }
    return gitea;
  }

  async #start(settings) {
    const box = this.#box;
    const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
    const { port } = listener.addr;
    listener.close();
    this.host = `127.0.0.1:${port}`;
    this.url = `http://${this.host}`;
    box.env.USER = userInfo().username;
    const config = box.write(join(box.root, "app.ini"), appIni(box.root, port) + settings);
    const program = [findTool("gitea"), "--config", config];
    const server = box.spawn([...program, "web"]);
    let ending;
    const ended = server.output().then(({ stdout, stderr }) => {
      ending = new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr);
    });
    box.defer(async () => {
      if (ending === undefined) server.kill("SIGKILL");
      await ended;
    });
    await eventually("Gitea to answer", () => {
      assert.equal(ending, undefined, `Gitea ended:\n${ending}`);
      return fetch(`${this.url}/api/v1/version`).then(async (answer) => (await answer.text(), answer.ok), () => false);
    });
    for (const user of USERS) await this.#addUser(program, user);
  }

  async #addUser(program, user) {
    const account = ["--username", user, "--email", `${user}@example.com`, "--password", crypto.randomUUID()];
    const token = ["--must-change-password=false", "--access-token", "--access-token-scopes", "all"];
    const output = await this.#box.succeed([...program, "admin", "user", "create", ...account, ...token]);
    this.#tokens[user] = output.match(/\b[\da-f]{40}\b/)[0];
  }

  /** Puts the real tea on the sandbox's PATH, and logs it and git in. tea's login is named `local`. */
  async logIn(box, user = "author") {
    box.useTool("tea");
    await box.succeed(["tea", "login", "add", "--name", "local", "--url", this.url, "--token", this.#tokens[user]]);
    box.write(join(box.home, ".git-credentials"), `http://${user}:${this.#tokens[user]}@${this.host}\n`, 0o600);
    appendText(join(box.home, ".gitconfig"), "[credential]\n\thelper = store\n");
  }

  /** A private repository that `reviewer` may write to, and a checkout with one pushed commit on `main`. */
  async createRepository(box, files = { "README.md": "# Shop\n" }) {
    const name = this.#repositories++ === 0 ? "shop" : `shop${this.#repositories}`;
    const slug = `author/${name}`;
    await this.api("POST", "user/repos", { name, private: true, default_branch: "main" });
    await this.api("PUT", `repos/${slug}/collaborators/reviewer`, { permission: "write" });
    const [path, remote] = [join(box.root, "code", name), `${this.url}/${slug}.git`];
    await box.git(box.root, "init", "--quiet", "--initial-branch=main", path);
    await box.git(path, "remote", "add", "origin", remote);
    await box.commit(path, files, "Start");
    await box.git(path, "push", "--quiet", "--set-upstream", "origin", "main");
    // Gitea takes in a push after it has answered.
    await eventually("the first push", async () => !(await this.api("GET", `repos/${slug}`)).empty);
    return { name, path, remote, slug, address: { host: this.host, owner: "author", name } };
  }

  /** A call below /api/v1 that must succeed. JSON is parsed. */
  api(method, path, body?, user = "author") {
    return this.#send(method, `api/v1/${path}`, body, { authorization: `token ${this.#tokens[user]}` });
  }

  /**
   * Plays an Actions runner, and waits for the repository's next job, which is then running. No step is carried out:
   * `finish("success" | "failure" | "cancelled" | "skipped", lines)` gives the job its log and its result.
   */
  async takeJob(slug) {
    if (!this.#runners.has(slug)) {
      const { token } = await this.api("POST", `repos/${slug}/actions/runners/registration-token`);
      const { runner } = await this.#asRunner(slug, "Register", { name: slug, token, labels: ["played"] });
      this.#runners.set(slug, { "x-runner-uuid": runner.uuid, "x-runner-token": runner.token });
    }
    const task = await eventually("a job", async () => (await this.#asRunner(slug, "FetchTask", {})).task);
    const finish = async (result, lines = [`The job ended in ${result}`]) => {
      const time = new Date().toISOString();
      const rows = lines.map((content) => ({ time, content }));
      await this.#asRunner(slug, "UpdateLog", { taskId: task.id, index: 0, rows, noMore: true });
      const end = { result: `RESULT_${result.toUpperCase()}`, startedAt: time, stoppedAt: time };
      const step = { ...end, id: 0, logIndex: 0, logLength: rows.length };
      await this.#asRunner(slug, "UpdateTask", { state: { ...end, id: task.id, steps: [step] } });
    };
    return { name: task.context.job, finish };
  }

  #asRunner(slug, method, body) {
    return this.#send("POST", `api/actions/runner.v1.RunnerService/${method}`, body, this.#runners.get(slug));
  }

  async #send(method, path, body, headers) {
    const answer = await fetch(`${this.url}/${path}`, {
      method,
      headers: { ...headers, "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    const text = await answer.text();
    assert.ok(answer.ok, `${method} ${path} answered ${answer.status}: ${text}`);
    return text && answer.headers.get("content-type")?.includes("json") ? JSON.parse(text) : text;
  }

  [Symbol.asyncDispose]() {
    return this.#box[Symbol.asyncDispose]();
  }
}

/** Nothing here reaches the network. The first line is Gitea's own switch for root, which CI runs as. */
function appIni(folder, port) {
  return `I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
RUN_USER = ${userInfo().username}
WORK_PATH = ${folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DOMAIN = 127.0.0.1
DISABLE_SSH = true
OFFLINE_MODE = true
[security]
INSTALL_LOCK = true
[database]
DB_TYPE = sqlite3
PATH = ${join(folder, "gitea.db")}
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[actions]
DEFAULT_ACTIONS_URL = self
[cron.update_checker]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[log]
LEVEL = Warn
`;
}
