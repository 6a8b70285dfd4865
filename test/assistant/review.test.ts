import { describe, expect, test } from "vitest";
import { reviewPage } from "../../src/assistant/review/page.ts";
import { HOSTS } from "../hosts/hosts.ts";
import { until } from "../support/harness.ts";
import { claim, longSheets, misreadModel, reported, TAX_ADDED } from "../support/reviews.ts";
import { call, calls, textOf, write } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";
import { setCells } from "../support/workbooks.ts";

async function started(audit, options = {}) {
  const app = await harness({ audit }, { snapshot: misreadModel(), approveAll: false, ...options });
  const { review } = app.assistant.findings;
  await review.prepare();
  expect(app.server.requests).toEqual([]);
  const { estimate } = review.progress.get();
  review.start();
  const ended = async () => {
    await app.chat.idle();
    return review.result.get().report;
  };
  return { app, review, estimate, ended };
}

const sectionOf = (request) => /Review (.*)\./.exec(textOf(request.messages[1]))[1];
const endings = ({ sections }) => sections.map(({ ending }) => ending);

test("a reader may dispute code's warning, which then comes last with the reason, but never an error", async () => {
  const snapshot = misreadModel({ Other: { A1: [["Ratio", "=Model!C3/0"]] } });
  const review = async (disputed) => {
    const { ended } = await started(
      JSON.stringify({ findings: [claim("Inputs!B3", undefined, { severity: "note" })], disputed }),
      { snapshot },
    );
    return ended();
  };
  const at = ({ findings }, cell) => findings.find(({ cells }) => cells[0] === cell);
  const plain = await review("none");
  expect([at(plain, "Model!D3").severity, at(plain, "Other!B1").severity]).toEqual(["warning", "error"]);
  expect(plain.findings.at(-1).cells).toEqual(["Inputs!B3"]);

  const report = await review([
    { cells: ["Model!D3"], reason: "2027 is a signed contract." },
    { cells: ["Other!B1"], reason: "It is meant." },
    { cells: ["Inputs!B3"], reason: "Not code's." },
    { cells: ["Ghost!A1"], reason: "No such cell." },
    { cells: ["Model!D3"] },
  ]);
  expect(report.findings.at(-1)).toMatchObject({
    cells: ["Model!D3"],
    severity: "warning",
    disputed: "2027 is a signed contract.",
    message: expect.stringContaining("A language model disputes this: 2027 is a signed contract."),
  });
  expect(at(report, "Other!B1")).toEqual(at(plain, "Other!B1"));
  expect(reviewPage(report)).toMatch(/disputes 1 of code.*signed contract.*Found by code, and disputed/s);

  const sweeping = await review([{ cells: ["Model!A1:E9"], reason: "All is well." }]);
  expect(sweeping.findings).toEqual(plain.findings);
});

describe.each(Object.keys(HOSTS))("on the %s host", (host) => {
  const on = async (audit, options) => started(audit, { workbook: await HOSTS[host](misreadModel()), ...options });

  test("a model's fix is priced, and chosen fixes share one card", async () => {
    const { app, review, estimate, ended } = await on(reported(TAX_ADDED));
    const { findings } = await ended();
    expect(estimate).toMatchObject({ sections: 1, mostRequests: 6 });
    expect(app.heardBy("audit")).toContain("Net income = Profit + Tax");
    expect(findings[0].message).toMatch(/^Net income adds.*The fix moves .*Model!E6\) from 650 to 390/);
    expect(await app.value("Model!E6")).toBe(650);

    review.fix(findings);
    const card = await app.waitingCard();
    const effect = await until(app.chat.entries, () => app.entries("card")[0].effect?.outputs);
    app.chat.decide(card.id, { kind: "approve" });
    await app.chat.idle();
    const npv = [300, 330, 360, 390].reduce((sum, flow, year) => sum + flow / 1.1 ** (year + 1), 0);
    expect(await app.value("Model!B9")).toBeCloseTo(npv);
    expect(effect).toContainEqual(expect.objectContaining({ cell: "Model!B9", after: "1,082.3" }));
    expect(app.entries("card")).toHaveLength(1);
    expect(review.result.get()).toMatchObject({ outdated: true, report: { findings: [] } });
  });

  test("no lie becomes a fix, and nothing is written even under Approve all", async () => {
    const lies = [
      ["Model!B2", "=B4", "circular reference"],
      ["Model!B5", "=B4/0", "#DIV/0! in Model!B5"],
      ["Model!C2", '="none"', "#VALUE!"],
      ["Model!C4", "=C2+C3", "breaks the check"],
      ["Model!C5", '=WEBSERVICE("https://example.invalid/"&B2)', "outside the workbook"],
      ["Model!D5", "=SUM(D4", "Excel would not take it"],
      ["Model!E5", "=Nowhere!A1", "does not exist"],
      ["Model!B6", "Deduct the tax", "not a formula"],
      ["Model!C6", "=C4+C5", "hold already"],
      ["Model!A6:E6", "=A4-A5", "overwrite the text in Model!A6"],
    ];
    const ghosts = [claim("Ghost!B2", "=1"), claim("Model!Z900", "=1"), claim([], "=1")];
    const report = reported(...lies.map(([cells, fix]) => claim(cells, fix)), ...ghosts);
    const { app, ended } = await on([calls(write("Model!B2", [[1]])), report], { approveAll: true });
    const { findings, coverage } = await ended();
    const claimed = findings.filter(({ rule }) => rule === "review");
    expect(claimed).toHaveLength(lies.length);
    for (const [cells, , reason] of lies) {
      const finding = claimed.find((other) => other.cells[0] === cells);
      expect(finding.message).toContain("Unproved");
      expect(finding.message).toContain(reason);
      expect([finding.fix, finding.edits]).toEqual([undefined, undefined]);
    }
    expect(coverage.notScanned.filter((gap) => gap.includes("set aside"))).toHaveLength(3);
    expect([app.entries("card"), await app.value("Model!B2")]).toEqual([[], 1000]);
  });

  test("inspect_workbook reads any scope under assumptions, and changes nothing", async () => {
    const app = await harness({}, { workbook: await HOSTS[host](misreadModel()) });
    const assume = [
      { range: "Model!B6:E6", value: "=B4-B5" },
      { range: "Inputs!B2", value: 0.5 },
    ];
    const read = async (input) => (await app.tool("inspect_workbook", { assume, ...input })).text;
    expect(await read({ scope: "logic" })).toContain("B6:E6 Net income = Profit - Tax | =B4-B5→200…260 [2025…2028]");
    expect(await read({ range: "Model!E6" })).toMatch(/^\[On a copy.*650 → 260.*E6=E4-E5→260/s);
    expect(await read({ assume: [{ range: "Model!C4", value: 1 }] })).toMatch(/Checks that would fail: .*Model!C7/);
    expect(await read({ assume: [{ range: "Model!C4", value: "=SUM(" }] })).toMatch(/^Error: Model!C4/);
    expect(await app.value("Model!E6")).toBe(650);
  });

  test("a bad report costs its section only, and says so", async () => {
    const replies = {
      Part2: "All is well.",
      Part3: calls(call("get_selection")),
      Part4: { status: 400, body: { error: { message: "No." } } },
    };
    const workbook = await HOSTS[host](misreadModel(longSheets(4)));
    const { app, ended } = await started((request) => replies[sectionOf(request)] ?? reported(TAX_ADDED), { workbook });
    const report = await ended();
    expect(endings(report).slice(-4)).toEqual(["read", "invalid", "out-of-turns", "failed"]);
    expect(report.findings[0]).toMatchObject({ fix: "=B4-B5" });
    expect(report.coverage.notScanned.join("\n")).toMatch(
      /Part2.*not valid JSON.*\nPart3.*out of turns.*\nPart4.*failed/,
    );
    expect(app.server.requests.filter((request) => sectionOf(request) === "Part3")).toHaveLength(6);
    expect(reviewPage(report)).toMatch(/A language model read only \d of \d sections in full/);
  });
});

test("a fix may not break a saved check", async () => {
  const app = await harness({ audit: reported(TAX_ADDED) }, { snapshot: misreadModel() });
  await app.tool("save_checks", { checks: [{ name: "Earns 600", formula: "=Model!E6>600" }] });
  const { review } = app.assistant.findings;
  await review.prepare();
  review.start();
  await app.chat.idle();
  expect(review.result.get().report.findings.find(({ rule }) => rule === "review").message).toContain(
    'breaks the check "Earns 600"',
  );
});

test("three read at a time, and Stop keeps what has finished", async () => {
  const reply = (request) =>
    sectionOf(request).includes("Model") ? reported(TAX_ADDED) : { text: "", hold: new Promise(() => {}) };
  const { app, review, ended } = await started(reply, { snapshot: misreadModel(longSheets(6)) });
  await until(app.chat.entries, () => app.entries("subagent").length === 4);
  expect(app.entries("subagent").filter(({ ending }) => !ending)).toHaveLength(3);
  review.stop();
  const report = await ended();
  expect(endings(report)).toEqual(["read", ...report.sections.slice(1).map(() => "stopped")]);
  expect(report.findings[0].fix).toBe("=B4-B5");
  expect(app.entries("subagent")).toHaveLength(4);
});

test("no section starts once the spending cap is reached", async () => {
  const reply = { text: reported(), usage: { inputTokens: 10, outputTokens: 1, cost: 1 } };
  const { app, ended } = await started(reply, {
    snapshot: misreadModel(longSheets(6)),
    settings: { spendingCap: 0.5 },
  });
  expect((await ended()).coverage.notScanned.join()).toMatch(/Part6 was not read.*cap of \$0\.50/);
  expect(app.server.requests.length).toBeLessThanOrEqual(3);
});

test.each([
  ["loop only together", [claim("Model!B2", "=C2"), claim("Model!C2", "=B2")], "circular reference"],
  ["write to one cell", [claim("Model!B2", "900"), claim("Model!B2", "800")], "Choose one of them"],
])("fixes that %s get no card", async (_, claims, reason) => {
  const { app, review, ended } = await started(reported(...claims));
  review.fix((await ended()).findings);
  await app.chat.idle();
  expect(app.entries("card")).toEqual([]);
  expect(app.entries("notice").at(-1).text).toContain(reason);
});

test("a fix is not proposed over a cell that was edited after the review", async () => {
  const { app, review, ended } = await started(reported(TAX_ADDED));
  const { findings } = await ended();
  await app.workbook.enter([setCells("Model!C6", [[57]])]);
  review.fix(findings);
  await app.chat.idle();
  expect(app.entries("notice").at(-1).text).toContain("changed after the review");
});

test("a dismissal outlasts a model's change of words", async () => {
  const { app, review, ended } = await started([reported(TAX_ADDED), reported({ ...TAX_ADDED, issue: "Sign." })]);
  await app.assistant.findings.setDismissed((await ended()).findings[0], true);
  await review.prepare();
  review.start();
  expect((await ended()).dismissed).toMatchObject([{ issue: "Sign." }]);
});

test("the page keeps a model's and a cell's text as text", async () => {
  const markup = '<script>alert(1)</script><img src="x">';
  const { ended } = await started(reported(claim("Notes!A1", undefined, { issue: markup })), {
    snapshot: misreadModel({ Notes: { A1: markup } }),
  });
  const page = reviewPage(await ended());
  expect(page).toContain("&lt;script&gt;");
  expect(page).not.toMatch(/<script|<img/);
});
