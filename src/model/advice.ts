import type { Endpoint } from "./choice.ts";
import { Fault, type FaultKind } from "./fault.ts";
import { RELAY_PATH } from "./included.ts";
import { ModelError, type ModelFailure, type Usage } from "./model.ts";
import { PROVIDERS, type Provider } from "./providers.ts";
import { errorWithoutKey } from "./secrets.ts";

type Subject = Endpoint & { readonly model?: string };

/** The words that a message is made from. */
interface Setting {
  readonly name: string;
  readonly address: string;
  readonly model: string;
  readonly hasKey: boolean;
  readonly provider: Provider;
  /** Where the user sets each thing. */
  readonly place: { readonly key: string; readonly address: string; readonly model: string };
}

const IN_PANE = { key: "in Settings", address: "in Settings", model: "in Settings" };
const IN_SHELL = {
  key: "in OPENAI_API_KEY",
  address: "in --base-url or OPENAI_BASE_URL",
  model: "with --model or CROSSFOOT_MODEL",
};
const ON_SERVER = {
  key: "in OPENAI_API_KEY and restart Crossfoot's server",
  address: "in OPENAI_BASE_URL and restart Crossfoot's server",
  model: "with CROSSFOOT_MODEL or in Settings",
};

const USE_RELAY =
  "You can also start Crossfoot with CROSSFOOT_MODEL and OPENAI_BASE_URL set, so that its server relays.";

type Advice = readonly [failure: ModelFailure, cause: string, fix: string];

function adviceFor({ name, address, model, hasKey, provider, place }: Setting): Record<FaultKind, Advice> {
  const origin = globalThis.location?.origin ?? "";
  const mixed = origin.startsWith("https:") && address.startsWith("http:");
  const blocked = mixed
    ? ` If it is running, Excel may be blocking http:// addresses, as it does on a Mac. ${USE_RELAY}`
    : "";
  const checkAddress = `Check the address ${place.address}.`;
  const otherModel = `choose another model ${place.model}.`;
  return {
    "bad-address": [
      "unreachable",
      "The endpoint's address is not usable",
      `Give one that starts with https:// or http:// and holds no user name or password, ${place.address}.`,
    ],
    "malformed-key": [
      "key",
      "The key holds a space, a line break or a character that keys do not have",
      `Copy it afresh and put it ${place.key}.`,
    ],
    key: [
      "key",
      hasKey ? `${name} at ${address} refused the key` : `${name} at ${address} needs a key`,
      `Put a valid key ${place.key}.`,
    ],
    forbidden: [
      "key",
      `${name} at ${address} denied access`,
      `Check that the key may use this model, or ${otherModel}`,
    ],
    credit: [
      "credit",
      `${name} reports too little credit`,
      "Add credit or raise the key's spending limit, then retry.",
    ],
    "cross-origin": [
      "cross-origin",
      `${name} is answering, but does not allow requests from ${origin} (CORS)`,
      `${provider.crossOriginFix?.(origin) ?? "Allow that origin on the server."} ${USE_RELAY}`,
    ],
    "not-running": [
      "unreachable",
      `Nothing is answering at ${address}`,
      `${provider.startFix ?? "Start the server, or correct the address."} Then retry.${blocked}`,
    ],
    unreachable: [
      "unreachable",
      `${address} could not be reached`,
      `Check your connection, and the address ${place.address}.${blocked}`,
    ],
    relay: [
      "unreachable",
      "Crossfoot's server could not reach the included model",
      "Start the model's server, or correct OPENAI_BASE_URL, then retry.",
    ],
    redirect: [
      "unreachable",
      `${name} redirects to another address, which Crossfoot does not follow`,
      `Put the final address ${place.address}.`,
    ],
    "not-an-api": [
      "unreachable",
      `${address} does not answer as a model endpoint`,
      `${checkAddress} It usually ends in /v1.`,
    ],
    "unknown-model": ["unknown-model", `${name} has no model "${model}"`, `Check the spelling, or ${otherModel}`],
    "no-tools": [
      "refused",
      `${model} cannot call tools on this server`,
      `Turn on tool calling there (vLLM needs --enable-auto-tool-choice and --tool-call-parser), or ${otherModel}`,
    ],
    "rate-limit": ["rate-limit", `${name} is limiting requests`, `Wait and retry, or ${otherModel}`],
    server: ["server", `${name} had a server error`, `Retry in a while, or ${otherModel}`],
    cut: ["cut", "The reply broke off before its end", "None of it was used. Check your connection, then retry."],
    stalled: ["cut", `${name} went silent`, `None of the reply was used. Retry, or ${otherModel}`],
    length: [
      "cut",
      "The reply reached the model's output limit before its end",
      "None of it was used. Ask for the work in smaller steps, or lower the reasoning effort.",
    ],
    overflow: [
      "overflow",
      `The conversation is too long for ${model}`,
      `Start a new one, raise the server's context size, or ${otherModel}`,
    ],
    filtered: ["refused", `${name} stopped the request with its content filter`, `Reword it, or ${otherModel}`],
    refused: ["refused", `${name} refused the request`, `Change the setting that it names, or ${otherModel}`],
  };
}

function settingOf({ provider: id, baseUrl, apiKey, model = "" }: Subject): Setting {
  const url = URL.parse(baseUrl);
  const included = url?.pathname === RELAY_PATH;
  const provider = PROVIDERS[id];
  const ownPlace = "document" in globalThis ? IN_PANE : IN_SHELL;
  return {
    name: id === "custom" ? "The endpoint" : provider.label,
    address: url ? url.origin + url.pathname : "",
    model,
    hasKey: included || apiKey.trim() !== "",
    provider: included ? { ...provider, startFix: "Start Crossfoot's server again." } : provider,
    place: included ? ON_SERVER : ownPlace,
  };
}

/** A few words on what went wrong, to show while waiting to retry. */
export function causeOf(fault: Fault, subject: Subject): string {
  return adviceFor(settingOf(subject))[fault.kind][1];
}

const LONGEST_QUOTE = 300;

/** Turns a Fault into the error that the user sees. Anything else, such as a Stop, passes through. */
export function explain(error: unknown, subject: Subject, usage?: Usage): unknown {
  if (!(error instanceof Fault)) return error;
  const [failure, cause, fix] = adviceFor(settingOf(subject))[error.kind];
  const said = errorWithoutKey(error.message, subject.apiKey).replace(/\s+/g, " ").trim();
  const quote = said.length > LONGEST_QUOTE ? `${said.slice(0, LONGEST_QUOTE)}…` : said;
  const minutes = Math.round((error.retryAfterMs ?? 0) / 60_000);
  const wait = minutes > 1 ? ` It asks for a wait of ${minutes} minutes.` : "";
  return new ModelError(failure, `${cause}${quote && ` (${quote})`}.${wait} ${fix}`, usage);
}
