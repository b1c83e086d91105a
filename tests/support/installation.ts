import assert from "node:assert/strict";
import { dirname, join, relative } from "node:path";
import { packPortable } from "../../scripts/build/portable.ts";
import { inCheckout } from "../../scripts/checkout.ts";
import { listFolder } from "../../src/platform/files.ts";
import { sha256 } from "../../src/platform/sha256.ts";
import { VERSION } from "../../src/platform/version.ts";
import { PABLO } from "./sandbox.ts";

export const ASSET = `pablo-${Deno.build.os === "darwin" ? "macos" : "linux"}-${
  Deno.build.os === "darwin" && Deno.build.arch === "aarch64" ? "arm64" : Deno.build.arch
}`;

export const installed = (box) => join(box.home, ".local/bin/pablo");

/** Strict stand-ins for a gh and a Claude Code that are logged in. The latter lists the agents that are linked. */
export function useReadyTools(box) {
  box.standIn("gh", `case "$*" in "api --hostname github.com graphql "*viewer*) echo '{}' ;; *) exit 64 ;; esac`);
  box.standIn(
    "claude",
    `case "$*" in
  --version) echo "2.1.358 (Claude Code)" ;;
  "auth status") echo '{"loggedIn": true}' ;;
  "-p --agent pablo-doctor-probe "*) echo "Available agents: $(sed -n 's/^name: //p' "$HOME"/.claude/agents/* | tr '\\n' ,)" >&2; exit 1 ;;
  *) exit 64 ;;
esac`,
  );
}

/** Every path below the folder, with its content or its link's target. With `times`, also when it last changed. */
export function snapshot(root, { except = [], times = false } = {}) {
  const entries = {};
  const visit = (folder) => {
    for (const { name, isDirectory, isSymlink } of listFolder(folder)) {
      const path = join(folder, name);
      const key = relative(root, path);
      if (except.includes(key)) continue;
      entries[key] = isDirectory ? "folder" : isSymlink ? Deno.readLinkSync(path) : sha256(Deno.readFileSync(path));
      if (isDirectory) visit(path);
      else if (times) entries[key] += ` ${Deno.lstatSync(path).ino} ${Deno.lstatSync(path).mtime.getTime()}`;
    }
  };
  visit(root);
  return entries;
}

/** The build under test as another release: the same code, packed again with that version. */
export async function buildAs(box, tag) {
  await box.pabloOk(["--version"]);
  const header = new TextDecoder().decode(Deno.readFileSync(PABLO).subarray(0, 2000));
  const app = join(box.env.XDG_CACHE_HOME, "pablo", /pablo\/([0-9a-f]{16})/.exec(header)[1], "app");
  const folder = join(box.root, `bundle-${tag}`);
  const [from, to] = [VERSION, tag].map((name) => `version: "${name.slice(1)}"`);
  let isStamped = false;
  for (const { name } of listFolder(app).filter(({ name }) => name.endsWith(".js"))) {
    const code = Deno.readTextFileSync(join(app, name));
    isStamped ||= code.includes(from);
    box.write(join(folder, name), code.replaceAll(from, to));
  }
  assert.ok(isStamped, `The bundle does not hold ${from}`);
  const output = join(dirname(folder), `pablo-${tag}`);
  await packPortable(folder, output);
  return Deno.readFileSync(output);
}

/** A release that only says what it is and notes how it was called. */
export function scriptAs(tag, rest = "") {
  return new TextEncoder().encode(
    `#!/bin/sh\n[ "$1" != --version ] || { echo "pablo ${tag}"; exit; }\necho "${tag} $*" >> "$TMPDIR/calls"\n${rest}\n`,
  );
}

/** Serves releases on loopback the way GitHub lays them out, and points the sandbox at them. */
export function serveReleases(box) {
  const files = new Map([["/install.sh", Deno.readFileSync(inCheckout("scripts/install.sh"))]]);
  let latest = null;
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    const { pathname, origin } = new URL(request.url);
    if (pathname === "/releases/latest" && latest) return Response.redirect(`${origin}/releases/tag/${latest}`);
    if (pathname.startsWith("/releases/tag/")) return new Response("<html>");
    return files.has(pathname) ? new Response(files.get(pathname)) : new Response("Not Found", { status: 404 });
  });
  box.defer(() => server.shutdown());
  const origin = `http://127.0.0.1:${server.addr.port}`;
  box.env.PABLO_RELEASES_URL = `${origin}/releases`;
  return {
    origin,
    files,
    /** `served` is what a download gets, when that is not what the checksum was made from. */
    publish(tag, bytes, { served = bytes, asset = ASSET } = {}) {
      assert.ok(bytes.length > 0);
      files.set(`/releases/download/${tag}/${asset}`, served);
      files.set(`/releases/download/${tag}/sha256sums.txt`, `${"0".repeat(64)}  other\n${sha256(bytes)}  ${asset}\n`);
      latest = tag;
    },
  };
}
