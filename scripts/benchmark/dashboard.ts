import { readText } from "../../src/platform/files.ts";
import { type Environment, firstLine, median } from "./measure.ts";

const ROUNDS = 5;

/** The median time of a page on a fresh server, and that server's peak memory where /proc tells it. */
export async function measurePage(
  executable: string,
  env: Environment,
  path: string,
): Promise<{ ms: number; mb: number }> {
  const options = { env, clearEnv: true, stdout: "piped", stderr: "null" } as const;
  await using server = new Deno.Command(executable, { ...options, args: ["web", "--port=0"] }).spawn();
  const address = (await firstLine(server.stdout)).match(/http:\S+/)?.[0];
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    const response = await fetch(new URL(path, address));
    await response.text();
    if (!response.ok) throw new Error(`The dashboard answered ${path} with ${response.status}`);
    times.push(performance.now() - start);
  }
  const kilobytes = Number(readText(`/proc/${server.pid}/status`)?.match(/VmHWM:\s*(\d+)/)?.[1]);
  return { ms: median(times), mb: kilobytes * 1024 / 1e6 };
}
