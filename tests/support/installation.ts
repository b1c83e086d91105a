import assert from "node:assert/strict";
import { join, relative } from "node:path";
import { bundle, editChunks } from "../../scripts/build/bundle.ts";
import { buildPortable } from "../../scripts/build/portable.ts";
import { inCheckout } from "../../scripts/checkout.ts";
import { listFolder } from "../../src/platform/files.ts";
import { sha256 } from "../../src/platform/sha256.ts";
import { VERSION } from "../../src/platform/version.ts";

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

/** This checkout as another release, in the portable form. */
export async function buildAs(box, tag) {
  const [folder, output] = [join(box.root, `bundle-${tag}`), join(box.root, `pablo-${tag}`)];
  await bundle(folder);
  const [from, to] = [VERSION, tag].map((name) => `version: "${name.slice(1)}"`);
  editChunks(folder, (code) => code.replaceAll(from, to));
  await buildPortable(folder, output);
  return Deno.readFileSync(output);
}

/** A `deno` behind a proxy that refuses everything: it has the cached packages, and not Deno's base executable. */
export async function useOfflineDeno(box) {
  const proxy = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => new Response("", { status: 403 }));
  box.defer(() => proxy.shutdown());
  const info = async (...args) => {
    const { stdout } = await new Deno.Command(Deno.execPath(), { args: ["info", "--json", ...args] }).output();
    return JSON.parse(new TextDecoder().decode(stdout));
  };
  box.env.DENO_DIR = (await info()).denoDir;
  // The cache is kept by registry.
  box.env.NPM_CONFIG_REGISTRY =
    Object.values((await info(inCheckout("src/platform/program.ts"))).npmPackages)[0].registryUrl;
  box.env.DENO_NO_UPDATE_CHECK = "1";
  box.standIn("deno", `HTTPS_PROXY=http://127.0.0.1:${proxy.addr.port} exec '${Deno.execPath()}' "$@"`);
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
