import { isObject, type JsonObject, parseJson } from "../../base/json.ts";
import { amountAt, at, textAt } from "../json.ts";

export interface DraftCall {
  id: string;
  name: string;
  arguments: string;
  readonly index: number | undefined;
  /** What must go back with the call: Gemini's thought signature. */
  readonly fields: JsonObject;
}

/** Adds one delta's `tool_calls`. Providers omit indexes and ids, or repeat them, so neither is trusted alone. */
export function addCallFragments(calls: DraftCall[], fragments: readonly JsonObject[]): void {
  const earlier = calls.length;
  for (const piece of fragments.map(readFragment)) {
    // Two named entries of one delta are two calls, however alike.
    const call = continued(piece.name ? calls.slice(0, earlier) : calls, piece);
    if (call) extend(call, piece);
    else calls.push(piece);
  }
}

function readFragment(fragment: JsonObject): DraftCall {
  const given = at(fragment, "function.arguments");
  return {
    id: textAt(fragment, "id"),
    name: textAt(fragment, "function.name"),
    arguments: isObject(given) ? JSON.stringify(given) : textAt(fragment, "function.arguments"),
    index: amountAt(fragment, "index"),
    fields: isObject(fragment.extra_content) ? { extra_content: fragment.extra_content } : {},
  };
}

function continued(calls: readonly DraftCall[], piece: DraftCall): DraftCall | undefined {
  const [first] = calls;
  const isLoneSignature = piece.fields.extra_content && !piece.id && !piece.name && !piece.arguments;
  // Among parallel calls, the signature is the first one's.
  if (isLoneSignature && first && !first.fields.extra_content) return first;
  const call = calls.findLast(
    ({ id, index }) =>
      (!piece.id || !id || id === piece.id) &&
      (piece.index === undefined || index === undefined || index === piece.index),
  );
  if (!call) return piece.id || piece.name ? undefined : calls.at(-1);
  return beginsAnother(piece, call) ? undefined : call;
}

/** LM Studio streams a name in pieces, before any arguments. Other servers repeat the name with every fragment. */
function beginsAnother(piece: DraftCall, call: DraftCall): boolean {
  if (!piece.name || !call.name) return false;
  if (piece.name !== call.name) return call.arguments !== "";
  return piece.arguments !== "" && isObject(parseJson(call.arguments));
}

function extend(call: DraftCall, piece: DraftCall): void {
  call.id ||= piece.id;
  if (piece.name !== call.name) call.name += piece.name;
  call.arguments += piece.arguments;
  Object.assign(call.fields, piece.fields);
}
