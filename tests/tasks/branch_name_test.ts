import assert from "node:assert/strict";
import * as fc from "fast-check";
import { branchName, slugOf } from "../../src/tasks/start/branch_name.ts";

Deno.test("slugOf keeps four ASCII words, within 40 characters", () => {
  assert.equal(slugOf("Réparer l'œuf: vite, très vite"), "reparer-l-oeuf-vite");
  assert.equal(slugOf("合計 🎉"), "task");
  assert.equal(slugOf(`${"a".repeat(39)} b`), "a".repeat(39));
});

Deno.test("branchName steps around taken names, whatever their case, and around folders of refs", () => {
  assert.equal(branchName("Me/", ["OPS-12"], ["me/ops-12", "Me/ops-12-2/old", "Me/ops-12-30"]), "Me/ops-12-3");
});

Deno.test("any key and prompt give a plain name that git accepts", async () => {
  const text = fc.string({
    unit: fc.oneof(fc.constantFrom(..."./-@{ ~"), fc.string({ unit: "grapheme", maxLength: 3 })),
  });
  await fc.assert(
    fc.asyncProperty(text, text, (key, prompt) => {
      assert.match(branchName("", [key, slugOf(prompt)], []), /^[a-z0-9_]+(-[a-z0-9_]+)*$/);
    }),
    { seed: 1 },
  );
});
