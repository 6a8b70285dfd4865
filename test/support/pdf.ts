import { degrees, PDFDocument, StandardFonts } from "@cantoo/pdf-lib";
import { createCanvas } from "@napi-rs/canvas";

/**
 * A PDF whose pages are lists of `[x, y, text, options?]`, in points from the top left. Options: `size`, `bold`, `turn`
 * in degrees, and `align` ("right" or "center"). A function in a list gets the pdf-lib page and document, to draw on.
 */
export async function pdfOf(pages, finish = undefined) {
  const document = await PDFDocument.create();
  const fonts = [
    await document.embedFont(StandardFonts.Helvetica),
    await document.embedFont(StandardFonts.HelveticaBold),
  ];
  for (const items of pages) {
    const page = document.addPage([612, 792]);
    for (const item of items) {
      if (typeof item === "function") {
        await item(page, document);
        continue;
      }
      const [x, y, text, { size = 10, bold = false, align = "left", turn = 0 } = {}] = item;
      const font = fonts[Number(bold)];
      const back = font.widthOfTextAtSize(text, size) * { left: 0, center: 0.5, right: 1 }[align];
      page.drawText(text, { x: x - back, y: 792 - y, size, font, rotate: degrees(turn) });
    }
  }
  await finish?.(document);
  return document.save();
}

/** Rows of texts as a statement sets them: a label at the left, then figures flush right. For `pdfOf`. */
export const statement = (rows, { top = 80, left = 50, first = 380, step = 80 } = {}) =>
  rows.flatMap((row, index) =>
    row.flatMap((text, column) => {
      const y = top + 15 * index;
      if (!text) return [];
      return [column === 0 ? [left, y, text] : [first + step * (column - 1), y, text, { align: "right" }]];
    }),
  );

export const statementPdf = (...pages) => pdfOf(pages.map((rows) => statement(rows)));

/** A page's item that covers it with a picture, as a scanner does. */
export async function scan(page, document) {
  const canvas = createCanvas(60, 80);
  Object.assign(canvas.getContext("2d"), { fillStyle: "#2060a0" }).fillRect(0, 0, 60, 80);
  page.drawImage(await document.embedPng(new Uint8Array(canvas.toBuffer("image/png"))), { width: 612, height: 792 });
}
