import { expect, test } from "vitest";
import { commandLine } from "../support/command-line.ts";
import { misreadModel, reported, TAX_ADDED } from "../support/reviews.ts";

async function shellWith(audit) {
  const shell = commandLine();
  await shell.putWorkbook("in.xlsx", misreadModel());
  return { shell, server: await shell.useModel({ audit }) };
}

test("prints the estimate, then the audit's shape of JSON, and writes the page", async () => {
  const { shell } = await shellWith(reported(TAX_ADDED));
  const input = shell.bytes("in.xlsx");
  const { status, out, progress } = await shell.run("review", "in.xlsx", "--json", "--report", "page.html");
  const { file, findings, coverage } = JSON.parse(out);
  expect([status, file, coverage.sheets]).toEqual([1, "in.xlsx", 2]);
  expect(progress).toMatch(/Estimate: scripted will read 1 section.*tokens.*Sections finished: 1 of 1/s);
  expect(findings[0]).toMatchObject({ rule: "review", cells: ["Model!B6:E6"], fix: "=B4-B5", proved: true });
  expect(String(shell.bytes("page.html"))).toContain("650 → 390");
  expect(shell.bytes("in.xlsx")).toEqual(input);
});

test.each([
  ["no error", reported(), 0, "A language model read every section"],
  ["a report that is not JSON", "Fine.", 0, "Not read: Inputs, Model was not read by a model"],
  ["a failed request", { status: 401, body: {} }, 1, "a request failed"],
])("with %s, code's findings stand", async (_, reply, expected, words) => {
  const { shell } = await shellWith(reply);
  const { status, out } = await shell.run("review", "in.xlsx");
  expect(status).toBe(expected);
  expect(out).toContain(words);
  expect(out).toContain("found by code  Model!D3");
});

test("a wrong call is 2, before any request", async () => {
  const { shell, server } = await shellWith(reported());
  for (const words of [["in.xlsx", "--report", "in.xlsx"], ["in.xlsx", "--report", "no/page.html"], ["missing.xlsx"]])
    expect((await shell.run("review", ...words)).status).toBe(2);
  expect(server.requests).toEqual([]);
});
