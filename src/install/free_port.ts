const LAST_PORT = 65535;

/** The first port, from this one up, that the dashboard could listen on. */
export function firstFreePort(from: number): number {
  for (let port = from; port <= LAST_PORT; port++) {
    try {
      Deno.listen({ hostname: "127.0.0.1", port }).close();
      return port;
    } catch (error) {
      if (!(error instanceof Deno.errors.AddrInUse || error instanceof Deno.errors.PermissionDenied)) throw error;
    }
  }
  return from;
}
