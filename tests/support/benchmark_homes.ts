// The benchmark's home folders and local GitHub. It prints each home's environment, then serves until stdin closes.
import { seedData, seedTask } from "./seed_data.ts";
import { Sandbox } from "./sandbox.ts";
import { openShop } from "./shop.ts";

await using boxes = new AsyncDisposableStack();

function seeded(amounts) {
  const box = boxes.use(new Sandbox());
  seedData(box.data(), amounts);
  return box;
}

const idle = seeded({ tasks: 200, runs: true });
for (const { name } of Deno.readDirSync(idle.data("state"))) {
  const stamp = JSON.stringify({ ran_at: Date.now() / 1000 });
  for (const job of ["poll", "sync", "main"]) idle.write(idle.data("stamps", `${name}.${job}`), stamp);
}
idle.writeConfig({ state_polling: { interval_minutes: 60 } });

const shop = boxes.use(await openShop());
shop.github.latencyMs = 150;
for (let index = 0; index < 200; index++) {
  const branch = `task-${index}`;
  const pull = shop.repository.openPullRequest(branch, { number: index + 1 });
  for (let job = 0; job < 12; job++) pull.check(`job-${job}`, "SUCCESS");
  const issue = { provider: "github", key: String(shop.repository.openIssue({ number: 1001 + index }).number) };
  seedTask(shop.box.data(), { project: "shop", branch, state: "waiting-review", pr_number: pull.number, issue });
}

const homes = {
  empty: boxes.use(new Sandbox()),
  idle,
  polled: shop.box,
  tasks2000: seeded({ tasks: 2000, runs: true }),
  events10k: seeded({ tasks: 200, events: 10_000 }),
  events100k: seeded({ tasks: 200, events: 100_000 }),
};
const environments = Object.fromEntries(Object.entries(homes).map(([name, box]) => [name, box.env]));
await Deno.stdout.write(new TextEncoder().encode(`${JSON.stringify(environments)}\n`));
await new Response(Deno.stdin.readable).text();
