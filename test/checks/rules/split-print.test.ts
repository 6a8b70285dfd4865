import { describe, expect, test } from "vitest";
import { HOSTS } from "../../hosts/hosts.ts";
import { smallModel } from "../../support/harness.ts";
import { call, calls, write } from "../../support/script.ts";
import { harness } from "../../support/test-harness.ts";

const counting = (length, name) => Array.from({ length }, (_, index) => name(index));
const years = (length) => counting(length, (index) => 2027 + index);
const table = (headings, at = "Plan!A1") =>
  write(at, [
    ["Line", ...headings],
    ["Units", ...headings.map((_, index) => 10 + index * index)],
  ]);
const page = (settings) => call("set_page", { sheet: "Plan", ...settings });
const chart = (at) => call("set_chart", { name: "Trend", series: ["Plan!B2:D2"], categories: "Plan!B1:D1", at });

describe.each(Object.keys(HOSTS))("on the %s host", (host) => {
  async function noted(...work) {
    const main = [calls(call("create_sheet", { name: "Plan" }), ...work), "Done."];
    const app = await harness({ main }, { workbook: await HOSTS[host](smallModel()) });
    await app.ask("Build a plan");
    expect(app.verdict().kind).toBe("verified");
    return app.verdict().noted.flatMap(({ issue }) => (issue.includes("would print") ? issue : []));
  }

  test.each([
    ["years", [table(years(10))], /before column J, which splits the periods in A1:K1. .* one page wide/],
    ["periods in words", [table(counting(10, (index) => `Jahr ${index + 1}`))], /the periods in A1:K1/],
    ["too many for a page", [table(years(60))], /repeat its label columns/],
    ["a chart beside the cells", [table(years(3)), chart()], /splits the chart "Trend" in F2:M17/],
    ["a chart at a page's foot", [table(years(3)), chart("A40:F55")], /A40:F55. Start a page above the chart/],
  ])("%s", async (_, work, message) => {
    expect(await noted(...work)).toEqual([expect.stringMatching(message)]);
  });

  test.each([
    ["fitted to a page", [table(years(10)), page({ pages_wide: 1 })]],
    ["a long timeline with its labels repeated", [table(years(60)), page({ title_columns: "A" })]],
    ["a break that was chosen", [table(years(10)), page({ column_breaks: ["G"] })]],
    ["a chart on its own page", [table(years(3)), chart("A40:F55"), page({ row_breaks: [40] })]],
    ["a wide list", [table([..."bcdefghijklm"])]],
    ["a sheet that was there", [table(years(10), "Model!A10")]],
  ])("%s is left", async (_, work) => {
    expect(await noted(...work)).toEqual([]);
  });
});
