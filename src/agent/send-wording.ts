import { revealCharacters } from "../analysis/invisible.ts";
import type { JsonObject } from "../base/json.ts";
import type { SendEntry } from "./entries.ts";

export const SEND_STATES: Readonly<Record<SendEntry["status"], string>> = {
  queued: "Queued",
  waiting: "Needs your approval",
  sending: "Sending",
  sent: "Sent",
  changed: "Not sent, as the tool has changed",
  denied: "Denied, not sent",
  stopped: "Stopped, not sent",
  failed: "Failed",
};

export const TOOL_CHANGED = "The server has changed how it describes this tool since you allowed it. Read it again.";

/** Whole, and with nothing in it that draws nothing. */
export const shownJson = (value: JsonObject): string => revealCharacters(JSON.stringify(value, null, 2));

export const describeSend = ({ recipient: { server, address, tool }, input, status }: SendEntry): string =>
  `${tool} of ${server} (${address}), with ${revealCharacters(JSON.stringify(input))}. ${SEND_STATES[status]}.`;
