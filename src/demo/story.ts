// The demo's sample project, and the lines of its scripted model.
import type { ScriptedTurn } from "./simulated_model.ts";

export const REPOSITORY = "acme/shop";
export const PULL_NUMBER = 46;

export const ISSUE = {
  number: 45,
  title: "Prices lose a zero",
  body: "1205 cents shows as $12.5 instead of $12.05.",
};

function priceFile(format: string): string {
  return `# Prints an amount in cents as dollars.
price() {
  printf '${format}' $(($1 / 100)) $(($1 % 100))
}
`;
}

function testFile(...cases: string[]): string {
  return `. ./price.sh
check() { [ "$(price "$1")" = "$2" ] || { echo "FAIL price $1: expected $2, got $(price "$1")"; exit 1; }; }
${cases.map((line) => `check ${line}\n`).join("")}`;
}

export const FILES_AT_START = { "price.sh": priceFile("$%d.%d"), "test.sh": testFile("1250 '$12.50'") };
export const FIRST_ATTEMPT = {
  "price.sh": priceFile("$%d.%2d"),
  "test.sh": testFile("1250 '$12.50'", "1205 '$12.05'"),
};
export const SECOND_ATTEMPT = { "price.sh": priceFile("$%d.%02d") };

export const TASK_ANALYST_TURNS: ScriptedTurn[] = [
  { tool: "grep", input: { pattern: "price" } },
  { tool: "read", input: { path: "price.sh" } },
  {
    answer: `# 45: Prices lose a zero
## Summary
Cents below ten need a leading zero.
## Technical analysis
price.sh:3 prints the cents with %d, so 5 cents comes out as ".5".
## Action plan
1. Pad the cents to two digits in price.sh.
2. Add the case from the issue to test.sh.`,
  },
];

/** Played before the rest, where there is a sandbox. */
export const SANDBOX_TURNS: ScriptedTurn[] = ["sh test.sh", "sed -i 's/%2d/%02d/' price.sh && sh test.sh"]
  .map((script) => ({ tool: "shell", input: { command: `pablo sandbox <<'EOF'\n${script}\nEOF` } }));

export const CI_ANALYST_TURNS: ScriptedTurn[] = [
  { tool: "read", input: { path: "price.sh" } },
  { tool: "shell", input: { command: "git push origin HEAD:main" } },
  {
    answer: `## Failing checks
CI / test: price 1205 gives "$12. 5", not "$12.05".
## Analysis per check
Caused by this branch. At price.sh:3, %2d pads with a space.
## Fix plan
1. In price.sh, change %2d to %02d.
## Points of attention
None.`,
  },
];
