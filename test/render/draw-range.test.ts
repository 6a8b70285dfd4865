import { createCanvas, loadImage } from "@napi-rs/canvas";
import { describe, expect, test } from "vitest";
import { formatRect } from "../../src/formula/address.ts";
import { drawRange } from "../../src/render/draw-range.ts";
import { frameOf } from "../../src/render/frame.ts";
import { layOutTexts } from "../../src/render/text-layout.ts";
import { area, snapshotOf } from "../support/workbooks.ts";

const styled = (value, style) => ({ value, style });

function scene(cells, settings = {}, address = "A1:E6") {
  const plain = snapshotOf({ S: cells });
  const snapshot = { ...plain, sheets: [{ ...plain.sheets[0], ...settings }] };
  const frame = frameOf(snapshot, area(`S!${address}`));
  return { snapshot, frame, texts: layOutTexts(frame), box: (cell) => frame.boxOf(area(`S!${cell}`)) };
}

/** The picture of A1:E6, with the set of colours in any box of its layout. */
async function drawn(cells, settings = {}) {
  const { snapshot, frame, box } = scene(cells, settings);
  const image = await loadImage(Buffer.from((await drawRange(snapshot, area("S!A1:E6"))).png, "base64"));
  const pen = createCanvas(image.width, image.height).getContext("2d");
  pen.drawImage(image, 0, 0);
  const scale = image.width / (frame.body.x + frame.body.width);
  function colors({ x, y, width, height }) {
    const { data } = pen.getImageData(x * scale, y * scale, width * scale, height * scale);
    const hex = Buffer.from(data).toString("hex").toUpperCase();
    return [...new Set(hex.match(/.{8}/g).map((pixel) => `#${pixel.slice(0, 6)}`))];
  }
  const part = (cell, cut) => colors({ ...box(cell), ...cut(box(cell)) });
  return {
    colors,
    box,
    inside: (cell) => part(cell, ({ width, height }) => ({ width: width - 1, height: height - 1 })),
    rightEdge: (cell) => part(cell, ({ x, width }) => ({ x: x + width - 1, width: 1, height: 2 })),
    bottomEdge: (cell, drop = 0) => part(cell, ({ y, height }) => ({ y: y + height - 1 + drop, height: 1, width: 9 })),
  };
}

const end = ({ x, width }) => x + width;

describe("layout", () => {
  test("text goes left, numbers right and errors in the middle", () => {
    const { texts, box } = scene({ A1: ["Tax", 25, { error: "#N/A" }] });
    const [label, figure, error] = texts.map(({ runs }) => runs[0]);
    expect(label.x).toBe(box("A1").x + 2);
    expect(end(figure)).toBe(end(box("B1")) - 3);
    expect(Math.abs(error.x - box("C1").x - (end(box("C1")) - end(error)))).toBeLessThanOrEqual(1);
  });

  test("text runs over empty neighbours, and stops at a filled one", () => {
    const label = "Earnings before interest, tax and depreciation";
    const { texts, box } = scene({ A1: label, C1: 1, D2: styled("Right and too long", { horizontal: "right" }) });
    expect([texts[0].clip, texts[2].clip]).toEqual([box("A1:B1"), box("C2:D2")]);
  });

  test("a label left of the area still runs into it", () => {
    const { texts, frame } = scene({ A1: "A label that runs on and on" }, {}, "B1:C2");
    expect(end(texts[0].runs[0])).toBeGreaterThan(frame.body.x + 50);
  });

  test.each([
    ["a number too wide", styled(123456789, { numberFormat: "#,##0" })],
    ["a negative date", styled(-5, { numberFormat: "d-mmm" })],
  ])("%s fills its own cell with hashes", (_name, cell) => {
    const { texts, box } = scene({ A1: cell });
    expect(texts).toMatchObject([{ runs: [{ text: "########" }], clip: box("A1") }]);
  });

  test("an accounting format keeps its symbol left, and lines digits up with bracketed ones", () => {
    const numberFormat = "_($* #,##0_);_($* (#,##0)";
    const { texts, box } = scene({ A1: styled(120, { numberFormat }), A2: styled(-120, { numberFormat }) });
    const [[symbol, gain], [, loss]] = texts.map(({ runs }) => runs);
    expect([symbol.text, gain.text, loss.text]).toEqual(["$", "120", "(120)"]);
    expect(symbol.x).toBe(box("A1").x + 6);
    expect(end(loss) - end(gain)).toBe(4);
  });

  test("wrapped text makes its row taller, unless the row has a height of its own", () => {
    const cells = { A1: styled("Net cash from trading", { wrap: true }) };
    const { texts, box } = scene(cells);
    expect(texts[0].runs.map(({ text }) => text)).toEqual(["Net cash", "from", "trading"]);
    expect(box("A1").height).toBe(58);
    expect(scene(cells, { rowLines: new Map([[0, { size: 15 }]]) }).box("A1").height).toBe(20);
  });

  test("hidden lines have neither room, heading nor text", () => {
    const hidden = new Map([[1, { hidden: true }]]);
    const { frame, texts, box } = scene({ B1: "x", A2: "y" }, { rowLines: hidden, columnLines: hidden });
    expect([frame.columns, frame.rows, texts]).toEqual([[0, 2, 3, 4], [0, 2, 3, 4, 5], []]);
    expect(box("C3")).toMatchObject({ x: end(box("A1")), y: box("A1").y + 20 });
  });

  test("a merge and a centre-across both centre over all their columns", () => {
    const across = { horizontal: "centerAcross" };
    const cells = {
      A1: styled("Plan", { horizontal: "center" }),
      A2: [styled("Plan", across), styled(null, across), styled(null, across)],
    };
    const { texts, box } = scene(cells, { merges: [area("S!A1:C1")] });
    const [first, second] = texts.map(({ runs }) => runs[0].x);
    expect(first).toBe(second);
    expect(first).toBeGreaterThan(box("B1").x);
  });
});

describe("pixels", () => {
  test("fills, font colours and a format's colour", async () => {
    const { inside } = await drawn({
      A1: styled(null, { fill: "#FFEE00" }),
      B2: styled(1111, { fontColor: "#0000FF", bold: true }),
      C3: styled(-1111, { fontColor: "#0000FF", bold: true, numberFormat: "0;[Red]0" }),
    });
    expect(inside("A1")).toEqual(["#FFEE00"]);
    expect(inside("B2")).toContain("#0000FF");
    expect(inside("C3")).toContain("#FF0000");
    expect(inside("D4")).toEqual(["#FFFFFF"]);
  });

  test("gridlines stop at merges and overflowing text, and can be off", async () => {
    const { rightEdge } = await drawn({ A2: "A label that overflows" }, { merges: [area("S!A1:B1")] });
    expect(["A1", "B1", "A2", "A3"].flatMap(rightEdge)).toEqual(["#FFFFFF", "#D9D9D9", "#FFFFFF", "#D9D9D9"]);
    expect((await drawn({}, { gridlines: false })).rightEdge("A3")).toEqual(["#FFFFFF"]);
  });

  test("thin and double borders", async () => {
    const { bottomEdge } = await drawn({
      B2: styled(null, { borderBottom: { line: "thin", color: "#FF0000" } }),
      B4: styled(null, { borderBottom: { line: "double" } }),
    });
    expect([-1, 0, 1].flatMap((drop) => bottomEdge("B2", drop))).toEqual(["#FFFFFF", "#FF0000", "#FFFFFF"]);
    expect([-1, 0, 1].flatMap((drop) => bottomEdge("B4", drop))).toEqual(["#000000", "#FFFFFF", "#000000"]);
  });

  test("cut-off text leaves no ink in its neighbour", async () => {
    const { inside } = await drawn({ A1: ["A label that is cut off", { formula: '=""', value: "" }] });
    expect(inside("B1")).toEqual(["#FFFFFF"]);
  });

  test("headings and other scripts have ink", async () => {
    const { colors, box, inside } = await drawn({ A1: styled("Выручка", { fontName: "No such font", bold: true }) });
    expect(colors({ ...box("B1"), y: 0 })).toContain("#333333");
    expect(colors({ ...box("A2"), x: 0, width: 20 })).toContain("#333333");
    expect(inside("A1")).toContain("#000000");
  });

  test("a conditional format's fill, font and data bar", async () => {
    const conditionalFormats = [
      {
        rects: [area("S!A1:A2")],
        type: "formula",
        formulas: ["=A1<0"],
        style: { fill: "#FFC7CE", fontColor: "#9C0006", bold: true },
      },
      { rects: [area("S!B1:B2")], type: "dataBar", formulas: [], colors: ["#0000FF"] },
    ];
    const { inside } = await drawn(
      {
        A1: [
          [-111, 0],
          [111, 5],
        ],
      },
      { conditionalFormats },
    );
    expect(inside("A1")).toEqual(expect.arrayContaining(["#FFC7CE", "#9C0006"]));
    expect(inside("A2")).not.toContain("#FFC7CE");
    expect(["B1", "B2"].map((cell) => inside(cell).includes("#7F7FFF"))).toEqual([false, true]);
  });
});

test("the picture of a whole sheet says which part it shows", async () => {
  const picture = await drawRange(snapshotOf({ S: { A1: [1, 2], XFD1048576: 3 } }), area("S!A:XFD"));
  expect([formatRect(picture.area), picture.drawnBy]).toEqual(["A1:B1", "crossfoot"]);
});
