import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { stringify } from "yaml";
import { inCheckout } from "../../scripts/checkout.ts";
import { findTool } from "../../scripts/testing/tools.ts";
import { sleep } from "../../src/platform/clock.ts";
import { writeWhole } from "../../src/platform/file_pieces.ts";
import { bytesOf, listFolder, pathExists, removePath } from "../../src/platform/files.ts";
import { createHost } from "../../src/platform/host.ts";
import { isLocked } from "../../src/platform/lock.ts";

/** A copy of dist/pablo outside the checkout. */
export const PABLO = Deno.env.get("PABLO_TEST_EXECUTABLE") ?? inCheckout("dist/pablo");

const SCRATCH = Deno.env.get("PABLO_TEST_SCRATCH");

/** Options for `Deno.test` that skip a test, by name, on a machine without one of these tools. */
export function needs(...tools) {
  return { ignore: tools.some((tool) => !findTool(tool)) };
}

/** Retries until `check` returns something truthy, and returns that. */
export async function eventually(what, check, limitMs = 120_000) {
  const deadline = Date.now() + limitMs;
  for (;;) {
    const value = await check();
    if (value) return value;
    assert.ok(Date.now() < deadline, `Gave up waiting for ${what}`);
    await sleep(50);
  }
}

/**
 * A test on another thread may start a program while this file is open. Its child then holds the file for a moment, and
 * running the file fails with "Text file busy". The child shares the lock too, so the second lock waits for it.
 */
function writeExecutable(path, content, mode) {
  {
    using writer = Deno.openSync(path, { write: true, create: true, truncate: true, mode });
    writer.lockSync(true);
    writeWhole(writer, bytesOf(content));
  }
  using reader = Deno.openSync(path);
  reader.lockSync(false);
  Deno.chmodSync(path, mode);
}

/** A throw-away home folder and an environment made from nothing. Use it with `await using`. */
export class Sandbox {
  root = Deno.realPathSync(Deno.makeTempDirSync({ dir: SCRATCH, prefix: "box-" }));
  /** First on PATH: stand-ins and links to the real tools go here. */
  bin = join(this.root, "bin");
  home;
  env;
  /** What was passed to `host.warn`. */
  warnings = [];
  #cleanUps = [];

  constructor({ homeName = "home" } = {}) {
    this.home = join(this.root, homeName);
    this.env = {
      HOME: this.home,
      PATH: `${this.bin}:/usr/bin:/bin`,
      TMPDIR: join(this.root, "tmp"),
      // Shared, so that the portable build and the runtimes unpack themselves only once.
      XDG_CACHE_HOME: join(SCRATCH ?? this.root, "cache"),
      SHELL: "/bin/bash",
      LANG: "C.UTF-8",
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_AUTHOR_NAME: "Test",
      GIT_AUTHOR_EMAIL: "test@example.com",
      GIT_COMMITTER_NAME: "Test",
      GIT_COMMITTER_EMAIL: "test@example.com",
    };
    for (const folder of [this.home, this.bin, this.env.TMPDIR]) Deno.mkdirSync(folder);
    for (const notifier of ["notify-send", "osascript"]) this.standIn(notifier, "");
    // Unlike systemctl, the real one reaches the user's services from an empty environment.
    this.standIn("launchctl", "exit 1");
  }

  /** For calling PABLO's functions in this process. */
  host(overrides = {}) {
    return createHost({ env: this.env, cwd: this.root, warn: (message) => this.warnings.push(message), ...overrides });
  }

  /** A path below `~/.pablo`. */
  data(...parts) {
    return join(this.home, ".pablo", ...parts);
  }

  write(path, content, mode?) {
    Deno.mkdirSync(dirname(path), { recursive: true });
    if (mode & 0o100) writeExecutable(path, content, mode);
    else Deno.writeTextFileSync(path, content, { mode });
    return path;
  }

  /** Puts a shell script on PATH. */
  standIn(name, script) {
    removePath(join(this.bin, name));
    return this.write(join(this.bin, name), `#!/bin/sh\n${script}\n`, 0o755);
  }

  /** Puts a real tool on PATH. */
  useTool(tool, name = tool) {
    removePath(join(this.bin, name));
    Deno.symlinkSync(findTool(tool), join(this.bin, name));
  }

  spawn([program, ...args], { cwd = this.root, env = {}, stdin = "" } = {}) {
    const child = new Deno.Command(program, {
      args,
      cwd,
      env: { ...this.env, ...env },
      clearEnv: true,
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
    new Blob([stdin]).stream().pipeTo(child.stdin).catch(() => {});
    return child;
  }

  async run(argv, options = {}) {
    const { code, stdout, stderr } = await this.spawn(argv, options).output();
    const decoder = new TextDecoder();
    return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
  }

  /** Runs a program that must succeed, and returns its trimmed output. */
  async succeed(argv, options = {}) {
    const { code, stdout, stderr } = await this.run(argv, options);
    assert.equal(code, 0, `${argv.join(" ")} exited with ${code}:\n${stdout}${stderr}`);
    return stdout.trim();
  }

  pablo(args, options = {}) {
    return this.run([PABLO, ...args], options);
  }

  pabloOk(args, options = {}) {
    return this.succeed([PABLO, ...args], options);
  }

  async pabloJson(args, options = {}) {
    return JSON.parse(await this.pabloOk(args, options));
  }

  git(cwd, ...args) {
    return this.succeed(["git", ...args], { cwd });
  }

  /** Writes the files, commits them, and returns the sha. */
  async commit(cwd, files, message = `Change ${Object.keys(files).join(", ")}`) {
    for (const [name, content] of Object.entries(files)) this.write(join(cwd, name), content);
    await this.git(cwd, "add", "--", ...Object.keys(files));
    await this.git(cwd, "commit", "--quiet", "--message", message);
    return await this.git(cwd, "rev-parse", "HEAD");
  }

  /** A checkout with one commit on `main`, pushed to a bare `origin`. */
  async createRepository(name = "shop", files = { "README.md": "# Shop\n" }) {
    const remote = join(this.root, "remotes", `${name}.git`);
    const path = join(this.root, "code", name);
    await this.git(this.root, "init", "--quiet", "--bare", "--initial-branch=main", remote);
    await this.git(this.root, "init", "--quiet", "--initial-branch=main", path);
    await this.git(path, "remote", "add", "origin", remote);
    await this.commit(path, files, "Start");
    await this.git(path, "push", "--quiet", "--set-upstream", "origin", "main");
    return { name, path, remote };
  }

  writeConfig(settings) {
    return this.write(this.data("config.yaml"), stringify(settings));
  }

  /** A project for the repository, on GitHub as `acme/<name>`. `settings` replaces top-level keys. */
  writeProject({ name, path }, settings = {}) {
    const project = {
      name,
      type: "work",
      repo: { path, primary_branch: "main" },
      issue_tracker: { provider: "github", project_key: name.toUpperCase(), repo: `acme/${name}` },
      ...settings,
    };
    return this.write(this.data("projects", `${project.name}.yaml`), stringify(project));
  }

  /** Runs when the sandbox is disposed of, after its agent runs have ended. */
  defer(cleanUp) {
    this.#cleanUps.push(cleanUp);
  }

  async [Symbol.asyncDispose]() {
    const runs = listFolder(this.data("agents/runs")).filter((entry) => entry.isDirectory)
      .map(({ name }) => this.data("agents/runs", name)).filter(pathExists);
    for (const run of runs) this.write(join(run, "stop"), "");
    await eventually("runs to stop", () => !runs.some((run) => isLocked(join(run, "lock"))));
    for (const cleanUp of this.#cleanUps.reverse()) await cleanUp();
    // A hook or supervisor that is just ending may still write here; the test script removes what is left.
    await Deno.remove(this.root, { recursive: true }).catch(() => {});
  }
}
