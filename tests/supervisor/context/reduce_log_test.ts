import assert from "node:assert/strict";
import * as fc from "fast-check";
import { excerptOf, failAlike, LogReducer, reduceLog } from "../../../src/supervisor/context/reduce_log.ts";

const many = (count, line) => Array.from({ length: count }, (_, n) => line(n));
const chatter = (count) => many(count, (n) => `[worker] handled request ${n} for the catalogue`);
const TIME = "2026-03-02T09:00:00.1234567Z";

function ranked(...pieces) {
  const reducer = new LogReducer();
  for (const piece of pieces) reducer.write(piece);
  return reducer.end();
}

/** Each tool's line for what went well, and its report of what did not. */
const TOOLS = {
  pytest: [(n) => `test_a.py::test_error_failed[${n}] PASSED [ 48%]`, [
    "______________ test_total ______________",
    ">       assert total(cart) == 7",
    "E       assert 6 == 7",
    "test_a.py:6: AssertionError",
  ]],
  cargo: [(n) => `test error::case_${n} ... ok`, [
    "thread 'cart' panicked at src/lib.rs:301:18:",
    "assertion `left == right` failed: hat count",
    "  left: 2",
    " right: 3",
  ]],
  go: [(n) => `--- PASS: TestError${n} (0.00s)`, ["    cart_test.go:12: got 2, want 3", "--- FAIL: TestCart (0.00s)"]],
  maven: [(n) => `[INFO] Tests run: ${n}, Failures: 0, Errors: 0, Skipped: 0`, [
    "[ERROR] shop.CartTest.total -- Time elapsed: 0.01 s <<< FAILURE!",
    "org.opentest4j.AssertionFailedError: expected: <3> but was: <2>",
    "\tat shop.CartTest.total(CartTest.java:9)",
  ]],
  gcc: [(n) => `a.c:${n}:15: warning: unused variable 'error${n}' [-Wunused-variable]`, [
    "a.c: In function 'g':",
    "a.c:62:16: error: 'hat' undeclared (first use in this function)",
    "   62 | int g(){return hat+1;}",
  ]],
  jest: [(n) => `  ✓ throws Error: bad input ${n} (1 ms)`, [
    "  ● cart › adds a hat",
    "    Expected: 3",
    "    Received: 2",
    "      at Object.toBe (cart.test.js:4:17)",
  ]],
};

/** A failed job around a step's output, as each service writes it. */
const SERVICES = {
  Actions: (output) =>
    ["##[group]Run make test", "make test", "##[endgroup]", ...output, "##[error]Process completed with exit code 1."]
      .concat("Post job cleanup.", chatter(300)).map((line) => `${TIME} ${line}`),
  GitLab: (output) =>
    ["\x1b[0Ksection_start:1:step_script[collapsed=true]\r\x1b[0K\x1b[32;1m$ make test\x1b[0;m", ...output]
      .concat("section_end:2:step_script\r\x1b[0Ksection_start:2:after_script\r\x1b[0K", chatter(300))
      .concat("\x1b[31;1mERROR: Job failed: exit code 1").map((line) => `${TIME} 01O ${line}`),
  Gitea: (output) =>
    ["::group::Run make test", ...output, "  ❌  Failure - Main make test", "exitcode '1': failure"]
      .concat("⭐ Run Post actions/checkout@v4", chatter(300), "🏁  Job failed").map((line) => `${TIME} ${line}`),
};

Deno.test("reduceLog finds each tool's report in the middle of each service's log", () => {
  for (const [service, wrap] of Object.entries(SERVICES)) {
    for (const [tool, [passing, report]] of Object.entries(TOOLS)) {
      const output = [...many(500, passing), ...report, ...many(500, passing), ...chatter(200)];
      const reduced = reduceLog(`\uFEFF${wrap(output).join("\r\n")}`);
      assert.ok(reduced.includes(`\n${report.join("\n")}\n`), `${tool} on ${service}:\n${reduced}`);
      assert.doesNotMatch(reduced, /2026|01O|section_|\[0K/);
    }
  }
});

Deno.test("reduceLog keeps the end of a step that failed without saying why", () => {
  for (const wrap of Object.values(SERVICES)) {
    assert.match(
      reduceLog(wrap([...chatter(900), "Run the formatter on:", "a.ts"]).join("\n")),
      /formatter on:\na\.ts/,
    );
  }
});

Deno.test("a long log keeps its first error among thousands, and few of its lines are held", () => {
  const errors = many(20_000, (n) => `b.c:${n}: error: unknown type`);
  const lines = ranked([...chatter(9000), "a.h:1: fatal error: no hat.h", ...errors, "exit 1"].join("\n"));
  assert.ok(lines.length < 8000);
  assert.match(excerptOf(lines), /no hat\.h\nb\.c:0: [^]*\nexit 1$/);
});

Deno.test("the excerpt fits, is plain text, and does not depend on where the pieces end", () => {
  const part = fc.constantFrom(
    "\n",
    "\r",
    "\x1b[31m",
    "\0",
    "Error: ",
    `${TIME} `,
    "🎩".repeat(700),
    "x".repeat(90),
    "7",
  );
  const holds = fc.property(fc.array(part, { maxLength: 400, size: "max" }), (parts) => {
    const whole = reduceLog(parts.join(""));
    assert.ok(whole.length <= 6000 && whole.isWellFormed());
    assert.doesNotMatch(whole, /[^\P{Cc}\n]/u);
    assert.equal(excerptOf(ranked(...parts)), whole);
  });
  fc.assert(holds, { seed: 1, numRuns: 50 });
});

Deno.test("logs fail alike when their errors agree, and an exit code alone is no agreement", () => {
  const exit = "\n##[error]Process completed with exit code 1.";
  const alike = (a, b) => failAlike(ranked(a + exit), ranked(b + exit));
  assert.ok(alike("linux\nError: no hat after 3 ms", "macos\nError: no hat after 12 ms"));
  assert.ok(!alike("Error: no hat", "Error: no coat"));
  assert.ok(!alike("Format a.ts", "Sign the agreement"));
});
