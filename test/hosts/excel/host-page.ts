import { build } from "vite";
import { OFFICE_JS_CDN } from "../../simulated-excel/bridge.ts";

const PAGE = `<!doctype html><script src="${OFFICE_JS_CDN}office.js"></script>
<script type="module">
  import { connectExcel } from "./connect.js";
  window.events = [];
  window.connected = connectExcel().then((workbook) => {
    workbook.subscribe((event) => events.push(event));
    return workbook;
  });
</script>`;

/** Opens a page that holds the host alone, as `window.connected`, and lists its events in `window.events`. */
export async function openHost(page) {
  const [{ output }] = await build({
    configFile: false,
    logLevel: "silent",
    publicDir: false,
    build: {
      write: false,
      lib: { entry: "src/hosts/excel/connect.ts", formats: ["es"], fileName: "connect" },
      rolldownOptions: { external: [/draw-range/] },
    },
  });
  await page.route("https://localhost:3000/**", (route) => {
    const chunk = output.find(({ fileName }) => route.request().url().endsWith(`/${fileName}`));
    return route.fulfill(
      chunk ? { body: chunk.code, contentType: "text/javascript" } : { body: PAGE, contentType: "text/html" },
    );
  });
  await page.goto("https://localhost:3000/");
}
