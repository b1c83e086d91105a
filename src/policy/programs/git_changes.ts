import { shellQuote } from "../../platform/shell_quote.ts";
import { deny, denyForm } from "../denial.ts";
import { decidingRule } from "../rule.ts";
import { shown } from "../unknown.ts";
import { has, valuesOf } from "./options.ts";
import type { ProgramCall, ProgramTable } from "./program.ts";

const MERGING = "q|quiet v|verbose stat no-stat s|strategy= X|strategy-option= autostash no-autostash no-ff signoff " +
  "rerere-autoupdate no-rerere-autoupdate continue abort";

/** The forms that resolving a conflict and shipping a branch need. A profile must still allow each command. */
export const GIT_CHANGES: ProgramTable = {
  "git add": {
    options: "A|all u|update v|verbose n|dry-run N|intent-to-add renormalize ignore-errors",
    operands: "revisions",
  },
  "git rm": { options: "r f|force q|quiet n|dry-run cached ignore-unmatch", operands: "revisions" },
  "git restore": {
    options: "s|source= S|staged W|worktree ours theirs m|merge conflict= q|quiet ignore-unmerged",
    operands: "revisions",
  },
  "git checkout": {
    options: "ours theirs m|merge conflict= q|quiet",
    operands: "revisions",
    check: checkOnlyFiles,
    instead: "Take a side with `git checkout --ours -- <path>` or `--theirs`",
  },
  "git commit": {
    options: "m|message= F|file< a|all amend no-edit q|quiet v|verbose s|signoff allow-empty cleanup= trailer= " +
      "o|only i|include dry-run",
    operands: "revisions",
    instead: "Commit with -m or `-F -`, under the user's own identity and hooks",
  },
  "git merge": {
    options: `${MERGING} no-edit m|message= ff ff-only commit no-commit log? no-log`,
    operands: "text",
    check: checkStrategy,
  },
  "git rebase": {
    options: `${MERGING} onto= skip keep-base fork-point no-fork-point m|merge empty= keep-empty no-keep-empty
      r|rebase-merges? reapply-cherry-picks no-reapply-cherry-picks no-autosquash no-update-refs show-current-patch`,
    operands: "text",
    check: checkRebase,
    instead: "Use `git rebase <target>`, with --onto, --continue, --skip or --abort",
  },
  "git push": {
    options: "force-with-lease? force-if-includes u|set-upstream q|quiet v|verbose porcelain progress n|dry-run",
    operands: "text",
    check: checkPush,
    instead:
      "Push with `git push --force-with-lease --force-if-includes <remote> <branch>`, and stop if it is rejected",
  },
};

function checkOnlyFiles(call: ProgramCall): void {
  if (has(call, "ours", "theirs") || (call.separator ?? Infinity) < call.operands.length) return;
  denyForm(
    call.operands[0] ?? "",
    "This `git checkout` could leave the branch",
    "Put `--` before the files to restore",
  );
}

/** Any other name is looked up as a program, and `ours` drops the other side whole. */
function checkStrategy(call: ProgramCall): void {
  const strategy = valuesOf(call, "s").find((name) => !/^(ort|recursive|resolve)$/.test(name));
  if (strategy) denyForm(strategy, `The strategy ${shown(strategy)} is not allowed`, "Use the default one");
}

function checkRebase(call: ProgramCall): void {
  checkStrategy(call);
  const branch = call.operands[1];
  if (branch !== undefined && branch !== call.place.scope.push?.branch) {
    denyForm(branch, `This would rebase ${shown(branch)}, not the task's branch`, "Leave out the last operand");
  }
}

function checkPush(call: ProgramCall): void {
  const { scope, rules } = call.place;
  if (scope.isRepositoryAgent && !scope.push) deny("This push could change the primary branch", "Leave it to the user");
  if (!scope.push) deny("No task branch is checked out here, so nothing may be pushed", "Say so in your answer");
  const { remote, branch } = scope.push;
  const instead = `Run \`git push --force-with-lease --force-if-includes ${shellQuote(remote, branch)}\``;
  const names = [branch, `refs/heads/${branch}`];
  // HEAD alone goes to whichever branch is checked out, which is only certain if the agent cannot change that.
  const maySwitch = decidingRule(rules, "shell", "git switch other")?.effect === "allow";
  const refspecs = [...names, ...names.flatMap((to) => [...names, "HEAD"].map((from) => `${from}:${to}`))];
  const [target, refspec = "", ...others] = call.operands;
  const isOwn = (refspecs.includes(refspec) && !refspec.startsWith("+")) || (refspec === "HEAD" && !maySwitch);
  if (target !== remote || !isOwn || others.length > 0) {
    deny(`Only ${shown(branch)} may be pushed, by name and to ${shown(remote)}`, instead);
  }
  // Git ignores --force-if-includes when the lease names a commit, as in --force-with-lease=main:abc123.
  const leases = valuesOf(call, "force-with-lease");
  if (
    leases.length === 0 || leases.some((lease) => lease && !names.includes(lease)) || !has(call, "force-if-includes")
  ) {
    deny("Without both --force-with-lease and --force-if-includes, a push can drop someone else's commit", instead);
  }
}
