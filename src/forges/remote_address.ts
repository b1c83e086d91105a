const URL_REMOTE = /^([a-z+]+):\/\/(?:[^/]*@)?(\w[\w.-]*)(?::(\d*))?\/(.*)$/i;
const SCP_REMOTE = /^(?:[^/@]+@)?(\w[\w.-]*):(?!\/\/)(.*)$/;

export interface RemoteAddress {
  /** As written. Over ssh it may be an alias. */
  hostname: string;
  /** The web server's. Null for the scheme's usual one, and over ssh, whose port says nothing of it. */
  port: string | null;
  /** Without `.git` and outer slashes. */
  path: string;
  isSsh: boolean;
}

/** Null for a local path. */
export function parseRemoteUrl(url: string): RemoteAddress | null {
  const [, scpHost, scpPath] = url.match(SCP_REMOTE) ?? [];
  const [, scheme = "ssh", hostname = scpHost, port, path = scpPath] = url.match(URL_REMOTE) ?? [];
  if (!hostname || !path || scheme === "file") return null;
  const isOwnPort = port && /^https?$/i.test(scheme) && port !== (/s$/i.test(scheme) ? "443" : "80");
  return {
    hostname,
    port: isOwnPort ? port : null,
    path: path.replace(/^\/+|\/+$/g, "").replace(/\.git$/, ""),
    isSsh: scheme.includes("ssh"),
  };
}
