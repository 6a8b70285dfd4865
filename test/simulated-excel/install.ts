import { existsSync } from "node:fs";
import type { BrowserContext, Page } from "playwright-core";
import { bridgeScript, OFFICE_JS_CDN, OFFICE_JS_FOLDER } from "./bridge.ts";
import { type ExcelOptions, SimulatedExcel } from "./excel.ts";

/**
 * Puts the pages that are opened from now on inside a simulated Excel, which runs in Node and outlives a reload.
 * Microsoft's CDN is answered from node_modules.
 */
export async function installExcel(target: Page | BrowserContext, snapshot, options: ExcelOptions = {}) {
  const excel = new SimulatedExcel(snapshot, options);
  await target.route(`${OFFICE_JS_CDN}**`, (route) => {
    const path = OFFICE_JS_FOLDER + route.request().url().slice(OFFICE_JS_CDN.length).split("?")[0];
    return existsSync(path)
      ? route.fulfill({ path, headers: { "access-control-allow-origin": "*" } })
      : route.fulfill({ status: 404 });
  });
  await target.exposeFunction("callExcel", (...given) => excel.call(...given));
  await target.addInitScript(bridgeScript(options));
  excel.deliverEventsTo((event) => {
    const pages = "pages" in target ? target.pages() : [target];
    // A page that is closing or reloading misses the event, as it would in Excel.
    return Promise.allSettled(
      pages.map((page) => page.evaluate((raised) => globalThis.raiseExcelEvent(raised), event)),
    );
  });
  return excel;
}
