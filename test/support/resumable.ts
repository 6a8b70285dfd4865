import { memoryStorage } from "../../src/assistant/storage/storage.ts";
import { localWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { smallModel, startHarness } from "./harness.ts";

const never = () => new Promise(() => {});

/**
 * A pane that can be reloaded at any moment: from then on nothing that the old one does reaches storage, the
 * workbook or the model. `app` is the one that is open.
 */
export async function reloadablePane(respond, options = {}) {
  const workbook = options.workbook ?? (await localWorkbook(smallModel()));
  const storage = options.storage ?? memoryStorage();
  const closed = [];
  const pane = {
    workbook,
    storage,
    async open() {
      let isOpen = true;
      const whileOpen = (target) =>
        new Proxy(target, {
          get: (_, key) =>
            typeof target[key] === "function" ? (...given) => (isOpen ? target[key](...given) : never()) : target[key],
        });
      const answer = (request) => (isOpen ? respond(request) : { status: 400 });
      const app = await startHarness(answer, {
        ...options,
        workbook: whileOpen(workbook),
        storage: whileOpen(storage),
      });
      pane.app = app;
      pane.unload = () => {
        isOpen = false;
        app.chat.stop();
        closed.push(app.server.close());
      };
      return app;
    },
    async reload() {
      pane.unload();
      return pane.open();
    },
    close: () => Promise.all([pane.app.close(), ...closed]),
  };
  await pane.open();
  return pane;
}
