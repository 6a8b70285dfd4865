import { raceSignal } from "race-signal";

function openDialog(address: string): Promise<Office.Dialog> {
  return new Promise((resolve, reject) =>
    Office.context.ui.displayDialogAsync(address, { width: 35, height: 70 }, ({ value, error }) =>
      error ? reject(new Error(`Excel opened no window to sign in. ${error.message}`)) : resolve(value),
    ),
  );
}

/**
 * Office allows no `window.open`, and a dialog must start on the add-in's own site. So `ownPage` leads on to `page`.
 * Resolves with the query with which the dialog comes back to `ownPage`.
 */
export async function visitInDialog(ownPage: string, page: URL, signal: AbortSignal): Promise<string> {
  const dialog = await openDialog(`${ownPage}?to=${encodeURIComponent(page.href)}`);
  const returned = new Promise<string>((resolve, reject) => {
    dialog.addEventHandler(Office.EventType.DialogMessageReceived, (event) => {
      if ("message" in event && (event.origin ?? location.origin) === location.origin) resolve(event.message);
    });
    dialog.addEventHandler(Office.EventType.DialogEventReceived, () =>
      reject(new Error("the sign-in window was closed, or could not show its page.")),
    );
  });
  return raceSignal(returned, signal).finally(() => dialog.close());
}

/** What `ownPage` does. Outside Office it leads nowhere, so that a link to it cannot mislead. */
export async function runInDialog(): Promise<void> {
  const { host } = await Office.onReady();
  const query = new URLSearchParams(location.search);
  const page = URL.parse(query.get("to") ?? "");
  if (query.has("state")) Office.context.ui.messageParent(location.search);
  else if (host && page && /^https?:$/.test(page.protocol)) location.replace(page);
}
