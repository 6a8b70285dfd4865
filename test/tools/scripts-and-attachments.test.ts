import { readFileSync } from "node:fs";
import { createCanvas } from "@napi-rs/canvas";
import { strToU8 } from "fflate";
import { describe, expect, test } from "vitest";
import { runScript } from "../../src/calc/script/run-script.ts";
import { writeWorkbook } from "../../src/files/xlsx/write.ts";
import { call, calls, textOf } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";
import { snapshotOf } from "../support/workbooks.ts";

const picture = (type) => createCanvas(64, 64).toBuffer(`image/${type}`);
const data = () =>
  snapshotOf({
    Data: {
      A1: [
        ["Name", "Amount"],
        ["Ann", 1],
        [{ value: "=1+1" }, 2],
        ["Ann", 1],
        ["007", null],
      ],
    },
  });
const column = (app, letter, rows) =>
  Promise.all(Array.from({ length: rows }, (_, index) => app.value(`Data!${letter}${index + 1}`)));

describe("run_script", () => {
  test("dedupes on one card, keeps text as text, and is undone like any change", async () => {
    const app = await harness({}, { snapshot: data() });
    const code = `const rows = [...new Map(read("Data").map((row) => [row.join(), row])).values()];
      clear("Data!A:B"); write("Data!A1", rows); write("Data!C1", [[formula("=SUM(B:B)"), new Date("2027-01-01")]]); return rows.length + " kept";`;
    const { text } = await app.tool("run_script", { code });
    expect(text).toMatch(/^4 kept\nApplied/);
    expect(await column(app, "A", 5)).toEqual(["Name", "Ann", "=1+1", "007", null]);
    expect([await app.value("Data!C1"), await app.value("Data!D1"), app.entries("card").length]).toEqual([
      3, 46_388, 1,
    ]);
    await app.tool("undo");
    expect(await column(app, "A", 5)).toEqual(["Name", "Ann", "=1+1", "Ann", "007"]);
  });

  test("that only logs needs no card", async () => {
    const app = await harness({}, { snapshot: data(), approveAll: false });
    expect(await app.tool("run_script", { code: 'console.log(read("Data!A2:B2"))' })).toEqual({
      status: "done",
      text: '[["Ann",1]]',
    });
  });

  test("shows the model the invisible characters in what it logs", async () => {
    const app = await harness({}, { snapshot: snapshotOf({ Data: { A1: "a\u200Bb" } }) });
    expect((await app.tool("run_script", { code: 'log(read("Data!A1"))' })).text).toBe('[["a\\u{200B}b"]]');
  });

  test("cannot bring a network formula in under Approve all", async () => {
    const app = await harness(
      { main: [calls(call("run_script", { code: 'write("Data!D1", [[formula("=WEB" + "SERVICE(A2)")]])' }))] },
      { snapshot: data() },
    );
    app.chat.send({ text: "Go." });
    expect((await app.waitingCard()).warnings[0]).toContain("WEBSERVICE");
    expect(await app.cell("Data!D1")).toBeUndefined();
  });

  const run = (code, seconds) => runScript(data(), { code, attachments: {} }, seconds);

  test("has no network, timers, DOM or way into the host", async () => {
    const names = [
      "fetch",
      "XMLHttpRequest",
      "WebSocket",
      "setTimeout",
      "document",
      "process",
      "require",
      "importScripts",
    ];
    const { output } = await run(
      `const outer = read.constructor("return this")(); return ${JSON.stringify(names)}.filter((name) => name in outer)`,
    );
    expect(output).toBe("[]");
  });

  test.each([
    ["while (true) { try { for (;;); } catch {} }", "time limit", 0.2],
    ["const kept = []; for (;;) kept.push(new ArrayBuffer(2e7))", "MB of memory"],
    ["const deeper = () => deeper() + 1; deeper()", "stack"],
    ['write("Data!A1", [[1]]);\nmissing()', "missing' is not defined (line 2)"],
    ['write("Data!A1", [[0 / 0]])', "NaN cannot be written"],
    ['write("Nowhere!A1", [[1]])', "The sheets are: Data"],
    ['write("Data!A1", Array(500001).fill([1]))', "one write takes at most"],
    ['(async () => { await 1; write("Data!A1", [[1]]) })()', "without async"],
  ])("fails whole, with the cause: %s", async (code, cause, seconds = 60) => {
    await expect(run(code, seconds)).rejects.toThrow(cause);
  });
});

describe("attachments", () => {
  const csv = {
    name: "actuals.csv",
    bytes: strToU8("Code;Date;Amount\n007;2027-03-31;1.234,50\n=cmd;2027-04-30;2,25\n"),
  };

  async function sending(file, main) {
    const app = await harness({ main }, { snapshot: data() });
    app.chat.send({ text: "Use this.", attachments: [await app.assistant.attach(file)] });
    await app.chat.idle();
    return app;
  }

  test("a table is announced, read on request, and imported without being retyped", async () => {
    const app = await sending(csv, [
      calls(call("read_attachment", { name: "actuals.csv" })),
      calls(call("import_attachment", { name: "actuals.csv", range: "A2:C3", to: "Data!E1" })),
    ]);
    expect(textOf(app.server.requests[0].messages[1])).toMatch(
      /\[Attached: "actuals.csv", with \S*A1:C3\]\nUse this\.$/,
    );
    expect(textOf(app.server.requests[1].messages.at(-1))).toContain("1234.5");
    expect([await column(app, "E", 2), await column(app, "G", 2)]).toEqual([
      ["007", "=cmd"],
      [1234.5, 2.25],
    ]);
    expect(await app.cell("Data!F1")).toMatchObject({
      value: 46_477,
      style: { numberFormat: expect.stringContaining("yy") },
    });
  });

  test("a workbook's formulas come in as results, and a script can read it", async () => {
    const source = snapshotOf({ Rates: { A1: [2, "=A1*3"] } });
    const file = { name: "rates.xlsx", bytes: await writeWorkbook(undefined, source, source) };
    const script = call("run_script", { code: 'write("Data!H1", read("Rates!A1", { attachment: "rates.xlsx" }))' });
    const app = await sending(file, [calls(call("import_attachment", { name: "rates.xlsx", to: "Data!E1" }), script)]);
    expect([await app.cell("Data!F1"), await app.value("Data!H1")]).toEqual([{ value: 6 }, 2]);
  });

  test("an image goes to the model with the message", async () => {
    const bytes = readFileSync("public/icons/icon-16.png");
    const app = await sending({ name: "pasted", bytes }, []);
    expect(app.server.bodies[0]).toContain(`data:image/png;base64,${bytes.toString("base64")}`);
  });

  test.each(["png", "jpeg", "webp"])("a whole %s is taken", async (type) => {
    const app = await harness();
    expect(await app.assistant.attach({ name: "a", bytes: picture(type) })).toMatchObject({ kind: "image" });
  });

  test("a table that starts as an image does is a table", async () => {
    const app = await harness();
    const file = { name: "gifts.csv", bytes: strToU8("GIFT,Cost\nPen,2\n") };
    expect(await app.assistant.attach(file)).toMatchObject({ kind: "table" });
  });

  test("the card and the results name the encoding and the separator, which a call can set", async () => {
    const file = { name: "towns.csv", bytes: Buffer.from("Town:Region;Sum\nGda\xf1sk:North;12\n", "latin1") };
    const given = { name: "towns.csv", encoding: "windows-1250", separator: ":" };
    const app = await sending(file, [
      calls(call("read_attachment", { name: "towns.csv" })),
      calls(call("read_attachment", given)),
      calls(call("import_attachment", { ...given, to: "Data!E1" })),
    ]);
    const [guessed, read, imported] = app.server.requests.slice(1, 4).map(({ messages }) => textOf(messages.at(-1)));
    expect(guessed).toContain("Read as windows-1252, separated by semicolons.");
    expect(read).toContain("Gdańsk");
    for (const text of [read, imported, app.entries("card")[0].notes.join()])
      expect(text).toContain('Read as windows-1250, separated by ":".');
    expect(await column(app, "E", 2)).toEqual(["Town", "Gdańsk"]);
  });

  test.each([
    [{ name: "deck.pptx", bytes: strToU8("%PDF") }, "cannot be attached"],
    [{ name: "big.csv", bytes: new Uint8Array(101 * 2 ** 20) }, "the limit is 100 MB"],
    ...["png", "jpeg", "webp"].map((type) => [
      { name: `half.${type}`, bytes: picture(type).subarray(0, -20) },
      "cut short",
    ]),
    [{ name: "big.jpg", bytes: new Uint8Array(4 * 2 ** 20).fill(0xff).fill(0xd8, 1, 2) }, "the limit is 3.75 MB"],
    [{ name: "empty.xlsx", bytes: new Uint8Array() }, "empty.xlsx"],
  ])("a refusal names the file and the limit: $name", async (file, cause) => {
    const app = await harness();
    await expect(app.assistant.attach(file)).rejects.toThrow(cause);
  });
});
