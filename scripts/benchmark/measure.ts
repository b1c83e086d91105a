import { inCheckout, say } from "../checkout.ts";

export type Environment = Record<string, string>;

export interface Workload {
  /** Run one after another, and timed together. */
  commands: string[][];
  env: Environment;
  cwd?: string;
  stdin?: string;
  /** What the last command must print, so that a quick failure is not taken for speed. */
  expects: RegExp;
  /** Runs before each round, outside the timing. */
  prepare?(): void;
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}

/** The median wall time of each workload in milliseconds. They take turns, so that a change in load affects all alike. */
export async function timeInTurn(workloads: readonly Workload[], rounds: number): Promise<number[]> {
  const times = workloads.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, workload] of workloads.entries()) {
      workload.prepare?.();
      const start = performance.now();
      await perform(workload);
      times[index]?.push(performance.now() - start);
    }
  }
  return times.map(median);
}

/** The largest resident size of any process of the workload. */
export async function peakMegabytes(workload: Workload): Promise<number> {
  const report = `import resource, subprocess, sys
code = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024))
sys.exit(code)`;
  workload.prepare?.();
  const commands = workload.commands.map((command) => ["python3", "-c", report, ...command]);
  return Number(await perform({ ...workload, commands, expects: /^\d/ }));
}

export async function perform({ commands, env, cwd = env.HOME, stdin = "", expects }: Workload): Promise<string> {
  let output = "";
  for (const [program = "", ...args] of commands) {
    const streams = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
    const child = new Deno.Command(program, { args, cwd, env, clearEnv: true, ...streams }).spawn();
    const [{ success, stdout, stderr }] = await Promise.all([
      child.output(),
      new Blob([stdin]).stream().pipeTo(child.stdin),
    ]);
    output = new TextDecoder().decode(stdout);
    if (!success) throw new Error(`${program} ${args.join(" ")} failed:\n${output}${new TextDecoder().decode(stderr)}`);
  }
  if (!expects.test(output)) throw new Error(`${commands.at(-1)?.join(" ")} did not print ${expects}:\n${output}`);
  return output;
}

/** Runs a script of tests/support/ that sets its own work up and measures it, and returns the JSON that it prints. */
export async function playScene<Figures>(
  work: string,
  scratch: string,
  script: string,
  ...args: string[]
): Promise<Figures> {
  say(`Measuring: ${work}`);
  const { success, stdout } = await new Deno.Command(Deno.execPath(), {
    args: ["run", "--allow-all", "--quiet", inCheckout("tests/support", script), ...args],
    env: { PABLO_TEST_SCRATCH: scratch },
    stderr: "inherit",
  }).output();
  if (!success) throw new Error(`Cannot measure "${work}": see the error above`);
  return JSON.parse(new TextDecoder().decode(stdout));
}

export async function firstLine(stream: ReadableStream<Uint8Array<ArrayBuffer>>): Promise<string> {
  let text = "";
  for await (const chunk of stream.pipeThrough(new TextDecoderStream()).values({ preventCancel: true })) {
    text += chunk;
    if (text.includes("\n")) return text.slice(0, text.indexOf("\n"));
  }
  throw new Error("A program of the benchmark ended before it was ready");
}
