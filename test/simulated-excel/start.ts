import { readFileSync } from "node:fs";
import { createContext, runInContext, Script } from "node:vm";
import { connectExcel } from "../../src/hosts/excel/connect.ts";
import { bridgeScript, OFFICE_JS_CDN, OFFICE_JS_FOLDER } from "./bridge.ts";
import { type ExcelOptions, SimulatedExcel } from "./excel.ts";

const compiled = new Map<string, Script>();

function scriptAt(address: string): Script {
  const filename = OFFICE_JS_FOLDER + address.slice(OFFICE_JS_CDN.length);
  if (!compiled.has(filename)) compiled.set(filename, new Script(readFileSync(filename, "utf8"), { filename }));
  return compiled.get(filename);
}

/** A realm with as much of a page as the library's script loader needs, and no network. */
function emptyPage(callExcel) {
  const head = {
    appendChild(script) {
      setTimeout(() => {
        scriptAt(script.src).runInContext(page);
        script.onload?.();
      });
    },
  };
  const page = createContext({
    ...{ console, performance, setTimeout, clearTimeout, setInterval, clearInterval, callExcel },
    location: { href: "https://localhost/", search: "", hash: "", protocol: "https:" },
    navigator: { userAgent: "Node" },
    history: {},
    name: "",
    document: {
      getElementsByTagName: (tag) => (tag === "script" ? [{ src: `${OFFICE_JS_CDN}office.js` }] : [head]),
      createElement: () => ({ setAttribute() {} }),
    },
  });
  runInContext("var window = globalThis, self = window, top = window, parent = window;", page);
  return page;
}

/** Loads Microsoft's office.js over a simulated Excel, and points the globals `Office` and `Excel` at it. */
export async function loadOffice(snapshot, options: ExcelOptions = {}) {
  const excel = new SimulatedExcel(snapshot, options);
  const page = emptyPage((...given) => excel.call(...given));
  runInContext(bridgeScript(options), page);
  excel.deliverEventsTo((event) => page.raiseExcelEvent(event));
  scriptAt(`${OFFICE_JS_CDN}office.js`).runInContext(page);
  await page.Office.onReady();
  Object.assign(globalThis, { Office: page.Office, Excel: page.Excel });
  return excel;
}

/** The real Excel host over a simulated Excel. Several can be in use at once, if they are started one by one. */
export async function startExcel(snapshot, options: ExcelOptions = {}) {
  const excel = await loadOffice(snapshot, options);
  const workbook = await connectExcel();
  await excel.whenListening();
  [excel.roundTripsToListen, excel.roundTrips] = [excel.roundTrips, 0];
  return { workbook, excel };
}
