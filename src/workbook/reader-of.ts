import type { Workbook, WorkbookReader } from "./workbook.ts";

/** The workbook without its writing methods, at run time as well as in type. */
export function readerOf(workbook: Workbook): WorkbookReader {
  return {
    host: workbook.host,
    read: (options) => workbook.read(options),
    selection: (signal) => workbook.selection(signal),
    select: (area) => workbook.select(area),
    screenshot: (area, signal) => workbook.screenshot(area, signal),
    drawChart: workbook.drawChart?.bind(workbook),
    location: () => workbook.location(),
    subscribe: (listener) => workbook.subscribe(listener),
  };
}
