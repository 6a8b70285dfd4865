import type { Area } from "../../formula/address.ts";
import { legibleArea } from "../../render/legible.ts";
import type { Picture, WorkbookReader } from "../../workbook/workbook.ts";
import { unlessRefused } from "./failure.ts";
import type { Link } from "./link.ts";
import { rangeOf } from "./ranges.ts";

const PNG_START = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
const PNG_END = "IEND\xae\x42\x60\x82";

function isWholePng(base64: string): boolean {
  try {
    const bytes = atob(base64);
    return bytes.startsWith(PNG_START) && bytes.endsWith(PNG_END);
  } catch {
    return false;
  }
}

/** Excel's own picture, or our drawing when Excel gives none or one that is no PNG, as some Mac versions do. */
export async function screenshot(
  link: Link,
  workbook: Pick<WorkbookReader, "read">,
  asked: Area,
  signal?: AbortSignal,
): Promise<Picture> {
  // How much is legible depends on sizes, which are worth reading only for about as much as will be shown.
  const estimate = legibleArea(await workbook.read({ signal }), asked);
  const snapshot = await workbook.read({ formats: [estimate], signal });
  const area = legibleArea(snapshot, estimate);
  const question = link.batch((context) => {
    const image = rangeOf(context, area).getImage();
    return () => image.value;
  }, signal);
  const png = await unlessRefused(question);
  if (png && isWholePng(png)) return { png, area, drawnBy: "excel" };
  const { drawRange } = await import("../../render/draw-range.ts");
  return drawRange(snapshot, area);
}
