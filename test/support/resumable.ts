import { memoryStorage } from "../../src/assistant/storage/storage.ts";
import { localWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { smallModel, startHarness } from "./harness.ts";

const refusal = () => ({ status: 400 });
const never = () => new Promise(() => {});

/** A pane that can be unloaded at any moment. Its locks are then freed, and it reaches no storage, workbook or model. */
export async function openPane(respond, { workbook, storage, ...options }) {
  let isOpen = true;
  let frozen;
  const closers = [];
  const whileOpen = (target) =>
    new Proxy(target, {
      get: (_, key) =>
        typeof target[key] === "function" ? (...given) => (isOpen ? target[key](...given) : never()) : target[key],
    });
  const slow =
    (method, closed = never) =>
    (...given) =>
      frozen ? frozen.then(() => (isOpen ? method(...given) : closed())) : method(...given);
  const own = {
    ...storage,
    update: slow(storage.update),
    async lock(...given) {
      const release = await storage.lock(...given);
      if (release) closers.push(release);
      return isOpen ? release : never(release?.());
    },
    channel(onPost) {
      const channel = storage.channel(onPost);
      closers.push(channel.close);
      return whileOpen(channel);
    },
  };
  const app = await startHarness((request) => (isOpen ? slow(respond, refusal)(request) : refusal()), {
    ...options,
    workbook: whileOpen(workbook),
    storage: whileOpen(own),
  });
  function unload() {
    isOpen = false;
    app.chat.stop();
    for (const close of closers) close();
    return app.server.close();
  }
  /** Holds up its model and its storage, and so its next write, until the function that this returns is called. */
  function freeze() {
    let resolve;
    frozen = new Promise((thaw) => {
      resolve = thaw;
    });
    return async () => {
      frozen = undefined;
      resolve();
    };
  }
  return { ...app, unload, freeze };
}

/** Panes on one storage and, unless told otherwise, one workbook. `app` is the one that was opened last. */
export async function reloadablePane(respond, options = {}) {
  const workbook = options.workbook ?? (await localWorkbook(smallModel()));
  const storage = options.storage ?? memoryStorage();
  const [open, closed] = [new Set(), []];
  const pane = {
    workbook,
    storage,
    async open(own = {}) {
      pane.app = await openPane(respond, { ...options, workbook, storage, ...own });
      open.add(pane.app);
      return pane.app;
    },
    unload(app = pane.app) {
      open.delete(app);
      closed.push(app.unload());
    },
    async reload(own) {
      pane.unload();
      return pane.open(own);
    },
    close: () => Promise.all([...[...open].map((app) => app.close()), ...closed]),
  };
  await pane.open();
  return pane;
}
