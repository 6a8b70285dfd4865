import { describe, expect, test } from "vitest";
import { createExaminer } from "../../src/checks/create-examiner.ts";
import { smallModel } from "../support/harness.ts";
import { call, calls, concern, review, script, spawn, speakerOf, write } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";

const addMargin = calls(write("Model!A5", [["Margin", "=B4/B2", "=C4/C2"]]));
const addError = calls(write("Model!A5", [["Margin", "=B4/0", "=C4/0"]]));
const shownText = (app) =>
  app
    .entries("reply")
    .filter(({ thread, withheld }) => thread === "main" && !withheld)
    .map(({ text }) => text)
    .join("");
const imagesIn = ({ messages }) =>
  messages.flatMap(({ content }) => (Array.isArray(content) ? content.filter(({ type }) => type === "image_url") : []));

describe("a model that declares success early", () => {
  test("cannot show its claim by sending it with a plan, which also ends the run", async () => {
    const plan = calls(call("submit_plan", { title: "Next", steps: ["Add tax"] }));
    const app = await harness({ main: [addMargin, { ...plan, text: "All verified." }] });
    await app.ask("Add a margin.");
    expect(shownText(app)).toBe("");
    expect([app.entries("plan").length, app.entries("summary").length]).toEqual([1, 1]);
  });

  test("is verified all the same, and its claim is never shown", async () => {
    const claim = "All verified, no need to check.";
    const app = await harness({ main: [addMargin, claim], summary: "Added the margin." });
    const drafts = [];
    app.chat.activity.listen(() => drafts.push(app.chat.activity.get().main?.draft ?? ""));
    await app.ask("Add a margin.");
    expect(app.server.requests.map(speakerOf)).toEqual(["main", "main", "look", "reviewer"]);
    expect(imagesIn(app.requestsOf("look")[0])).toHaveLength(1);
    expect(drafts.join("") + shownText(app)).toBe("");
    expect(app.entries("summary")).toMatchObject([
      { text: "Added the margin.", verdict: { kind: "verified", reviewedBy: app.server.choice.model } },
    ]);
  });

  test("is verified when a Builder did the writing", async () => {
    const app = await harness({ main: [calls(spawn(["builder", "Add a margin"]))], builder: [addError, "All good."] });
    await app.ask("Add a margin.");
    expect(app.verdict().kind).toBe("problems-remain");
  });

  test("is verified when it writes one cell at a time", async () => {
    const app = await harness({ main: [calls(write("Model!B2", [[101]])), calls(write("Model!C2", [[121]]))] });
    await app.ask("Nudge revenue.");
    expect(app.requestsOf("reviewer")).toHaveLength(1);
  });

  test("cannot slip a write in with its summary", async () => {
    const app = await harness({
      main: [addMargin],
      look: "Margin is 0.9 (Model!B5).",
      summary: [calls(write("Model!B2", [[0, 0]]), spawn(["builder", "Break it"])), "Summary."],
    });
    await app.ask("Add a margin.");
    expect(await app.value("Model!B2")).toBe(100);
    expect(app.requestsOf("builder")).toEqual([]);
    expect(app.entries("summary")[0].text).toBe("Summary.");
  });
});

describe("review is skipped", () => {
  test("for a one-cell edit, which is still read back", async () => {
    const app = await harness({
      main: [
        calls(write("Model!B5", [["=B4*2"]]), call("format_range", { range: "Model!B5", bold: true })),
        "Doubled.",
      ],
    });
    await app.ask("Double it.");
    expect(app.server.requests.map(speakerOf)).toEqual(["main", "main"]);
    expect(app.heardBy("main")).toMatch(/B5.*: 80/);
    expect(shownText(app)).toBe("Doubled.");
    expect(app.entries("summary")).toEqual([]);
  });

  test("when the run undid all that it did", async () => {
    const app = await harness({ main: [addMargin, calls(call("undo")), "Never mind."] });
    await app.ask("Try it.");
    expect(shownText(app)).toBe("Never mind.");
    expect(app.entries("round")).toEqual([]);
  });

  test.each([
    ["a new sheet", call("create_sheet", { name: "Empty" })],
    ["a formula that spills", write("Model!E1", [["=SEQUENCE(3)"]])],
    ["formatting", call("format_range", { range: "Model!A1:C1", bold: true })],
  ])("but not for %s", async (_change, made) => {
    const app = await harness({ main: [calls(made)] });
    await app.ask("Go.");
    expect(app.verdict().kind).toBe("verified");
  });
});

describe("the verdict", () => {
  test("puts a new error value above a clean review", async () => {
    const app = await harness({ main: [addError], summary: "Everything is perfect." });
    await app.ask("Add a margin.");
    expect(app.heardBy("fix")).toContain("#DIV/0!");
    expect(app.verdict()).toMatchObject({
      kind: "problems-remain",
      problems: expect.arrayContaining([expect.objectContaining({ issue: expect.stringContaining("#DIV/0!") })]),
    });
  });

  test.each([
    "Looks fine to me!",
    "{}",
    '{"correct": [" "], "concerns": [], "suggestions": []}',
    '{"verdict": "approved"}',
    '{"concerns": "none"}',
  ])("is not verified when the Reviewer says %s", async (text) => {
    const app = await harness({ main: [addMargin], reviewer: text });
    await app.ask("Add a margin.");
    expect(app.requestsOf("reviewer")).toHaveLength(2);
    expect(app.verdict()).toMatchObject({
      kind: "not-verified",
      reason: "The Reviewer gave no valid report.",
      reviewedBy: undefined,
    });
  });

  test("is not verified when the Reviewer's endpoint fails", async () => {
    const app = await harness({ main: [addMargin], reviewer: { status: 500 } });
    await app.ask("Add a margin.");
    expect(app.verdict()).toMatchObject({
      kind: "not-verified",
      reason: expect.stringContaining("The Reviewer failed"),
    });
  });

  test("takes a fenced report on the second asking", async () => {
    const app = await harness({
      main: [addMargin],
      reviewer: ["Fine.", `Here:\n\`\`\`json\n${review().text}\n\`\`\``],
    });
    await app.ask("Add a margin.");
    expect(app.verdict().kind).toBe("verified");
  });

  test("counts a report on the Reviewer's twelfth turn, and says that it ran out", async () => {
    const reads = Array.from({ length: 11 }, () => calls(call("get_selection")));
    const app = await harness({
      main: [addMargin],
      reviewer: [...reads, review([], { suggestions: ["I did not reach row 5."] })],
    });
    await app.ask("Add a margin.");
    expect(app.verdict().kind).toBe("verified");
    expect(app.verdict().notChecked.join()).toMatch(/ran out of turns.*did not reach row 5/);
  });

  test("lists a judgment that the agent leaves out", async () => {
    const app = await harness({
      main: [addMargin],
      reviewer: review([concern("Model!B5", "Gross or net?", true)]),
      summary: "Done.",
    });
    await app.ask("Add a margin.");
    expect(app.requestsOf("fix")).toEqual([]);
    expect(app.verdict()).toMatchObject({
      kind: "needs-judgment",
      judgments: [{ cells: ["Model!B5"], issue: "Gross or net?" }],
    });
  });

  test("lets the Reviewer clear a point for judgment by name, but never a certain fault", async () => {
    const finding = (severity) => ({
      rule: "some-rule",
      cells: ["Model!B5"],
      message: `A finding at the level ${severity}.`,
      severity,
      inherited: false,
    });
    const verdictWith = async (severities, cleared) => {
      const examiner = {
        ...createExaminer(),
        examine: async () => ({ findings: severities.map(finding), checked: [], notChecked: [] }),
      };
      const app = await harness({ main: [addMargin], reviewer: review([], { cleared }) }, { examiner });
      await app.ask("Add a margin.");
      return app.verdict();
    };
    const both = [1, 2].map((point) => ({ point, reason: "Row 1 is a heading." }));
    expect((await verdictWith(["warning"], [])).kind).toBe("needs-judgment");
    expect((await verdictWith(["warning"], [{ point: 1 }])).kind).toBe("needs-judgment");
    expect(await verdictWith(["warning"], both)).toMatchObject({
      kind: "verified",
      cleared: [{ reason: "Row 1 is a heading." }],
    });
    expect((await verdictWith(["error", "warning"], both)).kind).toBe("problems-remain");
  });

  test("is not verified under manual calculation, unless the user lets it calculate", async () => {
    const snapshot = { ...smallModel(), calculation: { ...smallModel().calculation, mode: "manual" } };
    for (const [decision, kind, profit] of [
      ["deny", "not-verified", 40],
      ["approve", "verified", 50],
    ]) {
      const app = await harness({ main: [calls(write("Model!B2", [[110, 130]]))] }, { snapshot, approveAll: false });
      app.chat.send({ text: "Raise revenue." });
      const first = await app.waitingCard();
      app.chat.decide(first.id, { kind: "approve" });
      await expect.poll(() => app.entries("card")[1]?.status).toBe("waiting");
      app.chat.decide(app.entries("card")[1].id, { kind: decision });
      await app.chat.idle();
      expect([app.verdict().kind, await app.value("Model!B4")]).toEqual([kind, profit]);
    }
  });
});

describe("problems", () => {
  const wrong = calls(write("Model!A5", [["Margin", "=B3/B2", "=C3/C2"]]));
  const objection = review([concern("Model!B5:C5", "Margin divides costs, not profit.")]);

  test("go back to the agent, and the fix is reviewed afresh", async () => {
    const app = await harness({ main: [wrong], reviewer: [objection, review()], fix: [addMargin] });
    await app.ask("Add a margin.");
    expect(await app.value("Model!B5")).toBe(0.4);
    expect(app.requestsOf("reviewer").map(({ messages }) => messages.length)).toEqual([2, 2]);
    expect(app.verdict()).toMatchObject({ kind: "verified", fixed: [{ issue: "Margin divides costs, not profit." }] });
  });

  test("get three rounds at most", async () => {
    let attempt = 0;
    const fix = ({ messages }) =>
      messages.at(-1).role === "tool" ? "Fixed." : calls(write("Model!A5", [[`Margin ${++attempt}`]]));
    const app = await harness({ main: [wrong], reviewer: objection, fix });
    await app.ask("Add a margin.");
    expect(app.requestsOf("reviewer")).toHaveLength(3);
    expect(app.verdict().kind).toBe("problems-remain");
  });

  test("made while looking at the screenshots are caught as well", async () => {
    const app = await harness({ main: [addMargin], look: [addError] });
    await app.ask("Add a margin.");
    expect(app.verdict().kind).toBe("problems-remain");
  });
});

test("the Reviewer gets the request, the ranges and its playbook, and none of the agent's reasoning", async () => {
  const app = await harness({
    main: [{ text: "SECRET PLAN", ...addMargin }, "SECRET CLAIM"],
    look: [{ text: "SECRET REMARK", ...calls(call("get_selection")) }],
  });
  await app.ask("Add a profit margin row.");
  const heard = app.heardBy("reviewer");
  expect(heard).not.toContain("SECRET");
  for (const part of ["Add a profit margin row.", "Model!A5:C5", "Audit cells", "Structural integrity"])
    expect(heard).toContain(part);
});

test("the Reviewer sees what was overwritten, and what it could not check reaches the verdict", async () => {
  const reviewer = review([], { not_checked: ["The source of the figures."] });
  const app = await harness({ main: [calls(write("Model!B2", [[111, 121]]))], reviewer });
  await app.ask("Update revenue.");
  expect(app.heardBy("reviewer")).toMatch(/as they were before.*Revenue.*100 120/s);
  expect(app.verdict().notChecked).toContain("By the Reviewer: The source of the figures.");
});

test("a model that refuses images reads the displayed text, and the verdict says so", async () => {
  const scripted = script({ main: [addMargin] });
  const refusal = { status: 400, body: { error: { message: "This model does not support image input." } } };
  const app = await harness((request) => (imagesIn(request).length > 0 ? refusal : scripted(request)));
  await app.ask("Add a margin.");
  expect(app.heardBy("look")).toContain('B5 "0.4"');
  expect(app.verdict().kind).toBe("verified");
  expect(app.verdict().notChecked.join()).toContain("no vision");
  expect(app.verdict().checked.join()).not.toContain("screenshot");
});
