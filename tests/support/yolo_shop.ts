import { join } from "node:path";
import { eventually, PABLO } from "./sandbox.ts";
import { openShop } from "./shop.ts";

export const WORDING = "<commit>\nAdd the hat\n\nIt was missing.\n</commit>\n<title>Hats</title>\n" +
  "<description>\nAdds a hat.\n</description>";

const WHOLE_PLAN = ["Failing checks", "Analysis per check", "Fix plan", "Points of attention"]
  .map((title) => `## ${title}\nAdd hat.txt.`).join("\n");

export const YOLO_PROJECT = { verify_command: "grep -q hat hat.txt", yolo: { enabled: true } };

/** A shop whose task has a red draft, and whose model plans, plays `implement` and words the commit. */
export async function openRedShop(program, project = {}) {
  const shop = await openShop({ program, project: { ...YOLO_PROJECT, ...project } });
  const { box, model, repository } = shop;
  const task = await shop.start("Keep the hat", "--no-analyst");
  await shop.push(task);
  const pull = repository.openPullRequest(task.branch, { draft: true });
  pull.check("unit", "FAILURE", { log: "Error: no hat" });
  const steps = {
    implement: [{ write: join(task.worktree_path, "hat.txt"), content: "hat\n" }, { answer: "Done." }],
    commit: [{ answer: WORDING }],
  };
  model.script = [({ prompt, turn }) => {
    if (prompt.includes("Word the commit")) return steps.commit[turn];
    return prompt.includes("Carry out this plan") ? steps.implement[turn] : { answer: WHOLE_PLAN };
  }];
  const record = () => shop.record(task.branch);
  return Object.assign(shop, {
    task,
    pull,
    steps,
    until: (what, check) => eventually(what, () => check(record())),
    watch: () => box.spawn([PABLO, "system:dispatch", "--watch"]),
  });
}
