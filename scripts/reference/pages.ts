import { writeFileAtomically } from "../../src/platform/atomic_file.ts";
import { inCheckout } from "../checkout.ts";
import { renderCommandReference } from "./commands.ts";
import { renderConfigurationReference } from "./configuration.ts";

const PAGES = {
  "docs/commands.md": renderCommandReference,
  "docs/configuration.md": renderConfigurationReference,
};

const GENERATED_PART = /(?<=<!-- generated: start -->\n).*(?=<!-- generated: end -->)/s;

/** Returns the pages whose generated part is out of date, and rewrites them unless only checking. */
export function generateReferencePages({ check }: { check: boolean }): string[] {
  return Object.entries(PAGES).flatMap(([page, render]) => {
    const current = Deno.readTextFileSync(inCheckout(page));
    if (!GENERATED_PART.test(current)) throw new Error(`${page} has lost the markers around its generated part`);
    const fresh = current.replace(GENERATED_PART, () => `\n${render()}\n`);
    if (fresh === current) return [];
    if (!check) writeFileAtomically(inCheckout(page), fresh);
    return [page];
  });
}
