import { decidingRule, type Rule } from "../rule.ts";

/** For commands that models often try: an allowed command with the same use, and how to put it. */
const ALTERNATIVES: [tried: RegExp, allowed: string, advice: string][] = [
  [/^git (fetch|pull)\b/, "git ls-remote", "Use the refs already here, or ask the remote with `git ls-remote origin`"],
  [/^git (checkout|switch|worktree)\b/, "git show", "Read another revision with `git show <rev>:<path>`"],
  [
    /^git push\b/,
    "git push --force-with-lease --force-if-includes",
    "Push with `git push --force-with-lease --force-if-includes <remote> <branch>`",
  ],
  [/^git commit\b/, "git merge", "Conclude with `git commit --no-edit` or `GIT_EDITOR=true git rebase --continue`"],
  [/^git reset\b/, "git restore", "Use `git restore`, or abort the rebase or merge"],
  [/^gh pr checkout\b/, "gh pr diff", "Read it with `gh pr diff <number>`"],
  [/^gh run (download|watch|rerun)\b/, "gh run view", "Read the run with `gh run view <id> --log-failed`"],
  [/^gh \w+ (comment|review|edit)\b/, "gh pr view", "Put the text in your answer as a draft"],
  [/^(glab mr|tea pulls) checkout\b/, "glab mr diff", "Read its changes instead"],
  [
    /^(glab \w+ (note|update)|tea (comment|\w+ (review|edit)))\b/,
    "glab mr diff",
    "Put the text in your answer as a draft",
  ],
  [
    /^(curl|wget)\b/,
    "gh api",
    "Use `gh api`, `glab api` or `tea api` for the forge, and the fetch tool for other pages",
  ],
  [/^(python[\d.]*|node|perl|ruby)\b/, "jq", "Use jq, awk, sed or grep to work on text"],
  [/^(fd|less|more|bat|tee)\b/, "find", "Use find, cat, head or `sed -n`"],
];

const MAX_LISTED = 60;

/** What to run instead of a command that no rule allows. */
export function adviceFor(rules: readonly Rule[], command: string): string {
  const isAllowed = (text: string): boolean => decidingRule(rules, "shell", text)?.effect === "allow";
  const alternative = ALTERNATIVES.find(([tried, allowed]) => tried.test(command) && isAllowed(allowed));
  if (alternative) return alternative[2];
  const allowed = rules.filter((rule) => rule.action === "shell" && rule.resource !== "*" && isAllowed(rule.resource))
    .map((rule) => rule.resource.replace(/ \*$/, "").split(" "));
  const words = command.split(" ");
  for (const length of [3, 2, 1, 0]) {
    const prefix = words.slice(0, length).join(" ");
    const siblings = allowed.filter((other) => other.length > length && other.slice(0, length).join(" ") === prefix);
    const names = [...new Set(siblings.map((other) => other[length]))].slice(0, MAX_LISTED).join(", ");
    if (names) return `Use ${prefix ? `\`${prefix}\` with ` : ""}one of: ${names}`;
  }
  return "Say in your answer what you would have run";
}
