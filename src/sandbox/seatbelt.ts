import { inMountOrder, type Mount } from "./mounts.ts";

/** No network, not even loopback, which here is the user's own. No keychain, and no way to start a program outside. */
const BASE_PROFILE = `(version 1)
(deny default)
(allow process-fork process-exec)
(allow signal process-info* (target same-sandbox))
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.") (sysctl-name-prefix "kern.os")
  (sysctl-name "kern.argmax" "kern.hostname" "kern.maxfilesperproc" "kern.usrstack64" "kern.version"))
(allow ipc-posix-sem)
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read-metadata)
(allow file-read* file-map-executable (literal "/") (subpath "/usr") (subpath "/bin") (subpath "/sbin") (subpath "/opt")
  (subpath "/System/Library") (subpath "/System/Cryptexes") (subpath "/System/Volumes/Preboot/Cryptexes")
  (subpath "/Library/Apple") (subpath "/Library/Developer") (subpath "/Library/Frameworks") (subpath "/Library/Java")
  (subpath "/Applications/Xcode.app") (subpath "/nix/store")
  (subpath "/private/etc") (subpath "/private/var/db/timezone") (subpath "/private/var/select")
  (literal "/dev/random") (literal "/dev/urandom") (literal "/dev/zero"))
(allow file-read* file-write-data (literal "/dev/null") (subpath "/dev/fd"))`;

/** The options of macOS's sandbox-exec. Paths go in as parameters, so that none can be taken for a rule. */
export function seatbeltOptions(mounts: readonly Mount[]): string[] {
  // A profile only allows or denies, so a folder is found at its source, and nothing can stand in for a file.
  const places = inMountOrder(mounts).flatMap((mount) =>
    "source" in mount ? { access: mount.access, path: mount.access === "mask" ? mount.path : mount.source } : []
  );
  const rules = places.map(({ access, path }, index) => {
    const place = `(subpath (param "PATH_${index}"))`;
    if (access === "write") return `(allow file-read* file-map-executable file-write* ${place})`;
    // Git cannot work without its configuration.
    const isHidden = access === "mask" && !path.endsWith("/config");
    return `(${isHidden ? "deny" : "allow"} file-read* file-map-executable ${place})\n(deny file-write* ${place})`;
  });
  const parameters = places.flatMap(({ path }, index) => ["-D", `PATH_${index}=${path}`]);
  return ["-p", [BASE_PROFILE, ...rules].join("\n"), ...parameters];
}
