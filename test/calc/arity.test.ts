import { ALL_IMPLEMENTED_FUNCTIONS } from "@univerjs/engine-formula";
import { expect, test } from "vitest";
import { executorOf } from "../../src/calc/functions/library.ts";
import { arityOf } from "../../src/formula/arity.ts";

test("the table of argument counts is the library's, but for where the library is not Excel", () => {
  const differing = ALL_IMPLEMENTED_FUNCTIONS.map(([, name]) => String(name)).filter((name) => {
    const { minParams = -1, maxParams = -1 } = executorOf(name) ?? {};
    return (
      String(arityOf(name) ?? [0, Infinity]) !== String([Math.max(minParams, 0), maxParams < 0 ? Infinity : maxParams])
    );
  });
  expect(differing.sort().join(" ")).toBe(
    "CELL GROUPBY ODDLYIELD REDUCE REGEXEXTRACT REGEXREPLACE REGEXTEST RRI SCAN SHEETS",
  );
});
