import { noop } from "es-toolkit";
import { raceSignal } from "race-signal";
import type { SignInWindow } from "../../assistant/connectors/reach.ts";
import { visitInDialog } from "../../hosts/excel/dialog.ts";
import type { WorkbookReader } from "../../workbook/workbook.ts";
import { SIGN_IN_CHANNEL } from "./sign-in-channel.ts";

function inDialog(redirectUrl: string): SignInWindow {
  return {
    redirectUrl,
    async visit(page, state, signal) {
      const query = new URLSearchParams(await visitInDialog(redirectUrl, page, signal));
      if (query.get("state") !== state) throw new Error("the answer was to another sign-in. Try again.");
      return query;
    },
    close: noop,
  };
}

/** The answer comes over a channel, since many sign-in pages cut a window's tie to its opener. */
function inPopup(redirectUrl: string): SignInWindow {
  const popup = window.open("", "_blank", "popup,width=520,height=680");
  if (!popup) throw new Error("The browser blocked the sign-in window. Allow pop-ups for this page, and try again.");
  const channel = new BroadcastChannel(SIGN_IN_CHANNEL);
  return {
    redirectUrl,
    visit(page, state, signal) {
      const returned = new Promise<URLSearchParams>((resolve) => {
        channel.onmessage = ({ data }) => {
          const query = new URLSearchParams(data);
          if (query.get("state") === state) resolve(query);
        };
      });
      popup.opener = null;
      popup.location.href = page.href;
      return raceSignal(returned, signal);
    },
    close() {
      channel.close();
      popup.close();
    },
  };
}

/** To be called in the click itself, or a browser blocks the window. */
export const openSignInWindow = (host: WorkbookReader["host"]): SignInWindow =>
  (host === "excel" ? inDialog : inPopup)(new URL("sign-in.html", location.href).href);
