import type { Endpoint } from "./choice.ts";
import { isRelayed } from "./endpoint.ts";
import { Fault, type FaultKind } from "./fault.ts";
import { LEAST_CONTEXT, ModelError, type ModelFailure, type Usage } from "./model.ts";
import { PROVIDERS, type Provider } from "./providers.ts";
import { errorWithoutKey } from "./secrets.ts";

type Subject = Endpoint & { readonly model?: string };

/** The words that a message is made from. */
interface Setting {
  /** Who is asked, and at what address. */
  readonly where: string;
  readonly address: string;
  readonly model: string;
  readonly hasKey: boolean;
  readonly provider: Provider;
  /** Where the user sets each thing. */
  readonly place: { readonly key: string; readonly address: string; readonly model: string; readonly context: string };
}

const IN_PANE = { key: "in Settings", address: "in Settings", model: "in Settings", context: "in Settings" };
const IN_SHELL = {
  key: "in OPENAI_API_KEY",
  address: "in --base-url or OPENAI_BASE_URL",
  model: "with --model or CROSSFOOT_MODEL",
  context: "with --context",
};
const ON_SERVER = {
  key: "in OPENAI_API_KEY and restart Crossfoot's server",
  address: "in OPENAI_BASE_URL and restart Crossfoot's server",
  model: "with CROSSFOOT_MODEL or in Settings",
  context: "in Settings",
};

const USE_RELAY =
  "You can also start Crossfoot with CROSSFOOT_MODEL and OPENAI_BASE_URL set, so that its server relays.";

type Advice = readonly [failure: ModelFailure, cause: string, fix: string];

function adviceFor({ where, address, model, hasKey, provider, place }: Setting): Record<FaultKind, Advice> {
  const origin = globalThis.location?.origin ?? "";
  const mixed = origin.startsWith("https:") && address.startsWith("http:");
  const blocked = mixed
    ? ` If it is running, Excel may be blocking http:// addresses, as it does on a Mac. ${USE_RELAY}`
    : "";
  const moreContext = provider.contextFix ?? "Raise the server's context size";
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
    key: ["key", hasKey ? `${where} refused the key` : `${where} needs a key`, `Put a valid key ${place.key}.`],
    forbidden: ["key", `${where} denied access`, `Check that the key may use this model, or ${otherModel}`],
    credit: [
      "credit",
      `${where} reports too little credit`,
      "Add credit or raise the key's spending limit, then retry.",
    ],
    "cross-origin": [
      "cross-origin",
      `${where} is answering, but does not allow requests from ${origin} (CORS)`,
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
      `${where} redirects to another address, which Crossfoot does not follow`,
      `Put the final address ${place.address}.`,
    ],
    "not-an-api": [
      "unreachable",
      `${address} does not answer as a model endpoint`,
      `${checkAddress} It usually ends in /v1.`,
    ],
    "unknown-model": ["unknown-model", `${where} has no model "${model}"`, `Check the spelling, or ${otherModel}`],
    "no-tools": [
      "refused",
      `${model} cannot call tools at ${address}`,
      `Turn on tool calling there (vLLM needs --enable-auto-tool-choice and --tool-call-parser), or ${otherModel}`,
    ],
    "rate-limit": ["rate-limit", `${where} is limiting requests`, `Wait and retry, or ${otherModel}`],
    "daily-limit": [
      "rate-limit",
      `${where} reports that the day's quota is spent`,
      `Raise the account's quota, retry tomorrow, or ${otherModel}`,
    ],
    memory: [
      "server",
      `${where} has too little memory for ${model}`,
      `Free some, set a smaller context size ${place.context}, or ${otherModel}`,
    ],
    "bad-call": [
      "bad-call",
      `${model} wrote a tool call that the server at ${address} could not read`,
      `None of the reply was used. Retry, or ${otherModel}`,
    ],
    server: ["server", `${where} had a server error`, `Retry in a while, or ${otherModel}`],
    cut: [
      "cut",
      `The reply from ${address} broke off before its end`,
      "None of it was used. Check your connection, then retry.",
    ],
    stalled: ["cut", `${where} went silent`, `None of the reply was used. Retry, or ${otherModel}`],
    length: [
      "length",
      "The reply reached the model's output limit before its end",
      "None of it was used. Ask for the work in smaller steps, or lower the reasoning effort.",
    ],
    overflow: [
      "overflow",
      `The conversation is too long for ${model} at ${address}`,
      `${moreContext}, start a new conversation, or ${otherModel}`,
    ],
    "too-small": [
      "overflow",
      `The request is too long for ${model} at ${address}, even with no conversation before it`,
      `Crossfoot needs a context of ${LEAST_CONTEXT} tokens, and more for a long message. ${moreContext}, or ${otherModel}`,
    ],
    "over-tier": [
      "overflow",
      `${where} allows this account fewer tokens a minute than one request takes`,
      `Raise the account's usage tier or the deployment's quota, or ${otherModel}`,
    ],
    filtered: ["refused", `${where} stopped the request with its content filter`, `Reword it, or ${otherModel}`],
    refused: ["refused", `${where} refused the request`, `Change the setting that it names, or ${otherModel}`],
  };
}

const nameOf = ({ provider }: Subject): string => (provider === "custom" ? "The endpoint" : PROVIDERS[provider].label);

function settingOf(subject: Subject): Setting {
  const { provider: id, baseUrl, apiKey, model = "" } = subject;
  const url = URL.parse(baseUrl);
  const included = isRelayed(subject);
  const provider = PROVIDERS[id];
  const ownPlace = "document" in globalThis ? IN_PANE : IN_SHELL;
  const address = url ? url.origin + url.pathname : "";
  return {
    where: `${nameOf(subject)} at ${address}`,
    address,
    model,
    hasKey: included || apiKey.trim() !== "",
    provider: included ? { ...provider, startFix: "Start Crossfoot's server again." } : provider,
    place: included ? ON_SERVER : ownPlace,
  };
}

/** A few words on what went wrong, to show while waiting to retry. */
export function causeOf(fault: Fault, subject: Subject): string {
  return adviceFor({ ...settingOf(subject), where: nameOf(subject) })[fault.kind][1];
}

const LONGEST_QUOTE = 300;

/** Turns a Fault into the error that the user sees. Anything else, such as a Stop, passes through. */
export function explain(error: unknown, subject: Subject, usage?: Usage): unknown {
  if (!(error instanceof Fault)) return error;
  const [failure, cause, fix] = adviceFor(settingOf(subject))[error.kind];
  const said = errorWithoutKey(error.message, subject.apiKey).replace(/\s+/g, " ").trim();
  const quote = said.length > LONGEST_QUOTE ? `${said.slice(0, LONGEST_QUOTE)}…` : said;
  const minutes = Math.round((error.details.retryAfterMs ?? 0) / 60_000);
  const wait = minutes > 1 ? ` It asks for a wait of ${minutes} minutes.` : "";
  return new ModelError(failure, `${cause}${quote && ` (${quote})`}.${wait} ${fix}`, usage);
}
