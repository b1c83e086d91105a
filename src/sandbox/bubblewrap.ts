import { join, relative, sep } from "node:path";
import { isDirectory, isInside, isSymlink, pathExists } from "../platform/files.ts";
import { inMountOrder, type Mount } from "./mounts.ts";
import type { SandboxSpec } from "./spec.ts";

/** Not all of `/`: a read-only folder still lets a command connect to the sockets in it. */
const SYSTEM_FOLDERS = [
  ...["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt", "/sys"],
  ...["/nix/store", "/run/current-system/sw", "/home/linuxbrew/.linuxbrew"],
];

const ISOLATION = [
  ...["--unshare-all", "--unshare-user", "--die-with-parent", "--new-session"],
  // Root would keep its capabilities, and could write to /proc/sys.
  ...["--cap-drop", "ALL", "--proc", "/proc", "--remount-ro", "/proc"],
  ...["--dev", "/dev", "--dir", "/var/tmp", "--dir", "/run"],
];

/** Bubblewrap's options for one command. */
export function bubblewrapOptions(spec: SandboxSpec, mounts: readonly Mount[], cwd: string): string[] {
  const system = SYSTEM_FOLDERS.filter(pathExists).flatMap((path) =>
    isSymlink(path) ? ["--symlink", Deno.readLinkSync(path), path] : ["--ro-bind", path, path]
  );
  const closed = spec.rootOnly.filter(pathExists).flatMap((path) =>
    isDirectory(path) ? ["--tmpfs", path] : ["--ro-bind", "/dev/null", path]
  );
  const own = inMountOrder([...footings(spec, mounts), ...mounts]).flatMap(optionsOf);
  return [...ISOLATION, ...system, ...closed, ...own, "--chdir", cwd];
}

function optionsOf(mount: Mount): string[] {
  if (mount.access === "empty") return ["--tmpfs", mount.path];
  if (mount.access !== "overlay") return [mount.access === "write" ? "--bind" : "--ro-bind", mount.source, mount.path];
  const sources = mount.sources.flatMap((source) => ["--overlay-src", source]);
  return [...sources, "--overlay", join(mount.layer, "upper"), join(mount.layer, "work"), mount.path];
}

/**
 * A mount below /tmp or ~/.cache gets an empty folder to stand on. Otherwise one command could turn the way there into
 * a link, which bubblewrap before 0.12 would follow out of the sandbox when it sets up the next.
 */
function footings({ home }: SandboxSpec, mounts: readonly Mount[]): Mount[] {
  const paths = ["/tmp", join(home, ".cache")].flatMap((scratch) =>
    mounts.filter(({ path }) => path !== scratch && isInside(path, scratch))
      .map(({ path }) => join(scratch, relative(scratch, path).split(sep)[0] ?? ""))
  );
  return [...new Set(paths)].filter((path) => !mounts.some((mount) => mount.path === path))
    .map((path) => ({ access: "empty", path }));
}
