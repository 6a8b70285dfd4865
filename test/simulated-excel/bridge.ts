import { fileURLToPath } from "node:url";
import { addNewerMembers } from "./newer-members.ts";

export const OFFICE_JS_FOLDER = fileURLToPath(
  new URL("../../node_modules/@microsoft/office-js/dist/", import.meta.url),
);
export const OFFICE_JS_CDN = "https://appsforoffice.microsoft.com/lib/1/hosted/";

/**
 * A script that plays the native side of desktop Excel, the `window.external` that office.js looks for. It passes
 * calls to `window.callExcel`, and takes events through `window.raiseExcelEvent`. Text, since it runs in another realm.
 */
export const bridgeScript = ({ excelApi = "1.14", desktopApi = "1.0", theme = "light" }) => `(() => {
  const safeArray = (items) => ({ toArray: () => items });
  const handlers = new Map();
  const RICH_API_MESSAGE = 33;
  const EVENT_CATEGORY = 65536;
  const context = {
    GetAppType: () => 1,
    GetSolutionRef: () => "simulated",
    GetAppVersionMajor: () => 16,
    GetAppVersionMinor: () => 1,
    GetHostFullVersion: () => "16.0.0.0",
    GetAppUILocale: () => "en-US",
    GetAppDataLocale: () => "en-US",
    GetDocUrl: () => "",
    GetAppCapabilities: () => 0,
    GetActivationMode: () => 1,
    GetControlIntegrationLevel: () => 1,
    GetSolutionToken: () => "",
    GetSupportedMatrix: () => JSON.stringify({ ExcelApi: "${excelApi}", ExcelApiDesktop: "${desktopApi}" }),
    GetSettings: () => ({ Read() {}, Write() {} }),
    GetOfficeThemeInfo: () => JSON.stringify({ bodyBackgroundColor: ${theme === "dark" ? 0x262626 : 0xffffff} }),
  };
  window.external = {
    GetHostInfo: () => "Excel$Win32$16.01$en-US$$$disableLogging$0",
    GetContext: () => context,
    Execute(method, parameters, done) {
      // Makes the library refuse members that are newer than the simulated Excel.
      window.OfficeExtension.CommonUtility._doApiNotSupportedCheck = true;
      (${addNewerMembers})(window);
      window.callExcel(method, parameters?.[0]?.[4], parameters?.[0]?.[6]).then((answer) => done(safeArray(answer)));
    },
    RegisterEvent(id, _target, handler, done) {
      handlers.set(id, handler);
      setTimeout(() => done(safeArray([0])));
    },
    UnregisterEvent(id, _target, done) {
      handlers.delete(id);
      setTimeout(() => done(safeArray([0])));
    },
  };
  window.raiseExcelEvent = ({ type, details }) => {
    const message = [EVENT_CATEGORY, type, "Workbook", JSON.stringify(details), "", false];
    handlers.get(RICH_API_MESSAGE)?.(RICH_API_MESSAGE, safeArray([message]));
  };
})();`;
