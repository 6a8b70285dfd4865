import { expect, test } from "vitest";
import { startersFor } from "../../src/pane/chat/starters.ts";
import { snapshotOf } from "../support/workbooks.ts";

test("a blank workbook is offered things to build", () => {
  expect(startersFor(snapshotOf({ Sheet1: {} }))[0]).toMatch(/^Build/);
});

test("a model is offered its last named result and its busiest sheet", () => {
  const model = snapshotOf(
    {
      Inputs: { A1: ["Rate", 0.1] },
      Value: { B1: [[{ formula: "=Inputs!B1", value: 0.1 }], [{ formula: "=100/B1", value: 1000 }]] },
    },
    {
      names: [
        { name: "Equity", formula: "=Value!$B$2" },
        { name: "Link", formula: "=Value!$B$1" },
        { name: "Rate", formula: "=Inputs!$B$1" },
        { name: "Broken", formula: "=#REF!" },
      ],
    },
  );
  expect(startersFor(model)).toEqual([
    "Explain how these 2 sheets fit together.",
    "Trace what drives Equity (Value!B2).",
    "Have a reviewer check the Value sheet.",
  ]);
});

test("a list of records is offered cleaning", () => {
  const orders = snapshotOf({ Orders: { A1: Array.from({ length: 900 }, (_, row) => [row, "Acme", 12.5]) } });
  expect(startersFor(orders).at(-1)).toMatch(/Orders sheet for duplicates/);
});
