import { amountAt, at, isObject, type JsonObject, parseJson, textAt } from "../json.ts";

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
  for (const fragment of fragments) {
    const given = at(fragment, "function.arguments");
    const piece: DraftCall = {
      id: textAt(fragment, "id"),
      name: textAt(fragment, "function.name"),
      arguments: isObject(given) ? JSON.stringify(given) : textAt(fragment, "function.arguments"),
      index: amountAt(fragment, "index"),
      fields: isObject(fragment.extra_content) ? { extra_content: fragment.extra_content } : {},
    };
    const call = continued(calls, piece);
    if (!call) {
      calls.push(piece);
      continue;
    }
    call.id ||= piece.id;
    // LM Studio streams a name in pieces, and other servers repeat it whole.
    if (piece.name !== call.name) call.name += piece.name;
    call.arguments += piece.arguments;
    Object.assign(call.fields, piece.fields);
  }
}

function continued(calls: readonly DraftCall[], piece: DraftCall): DraftCall | undefined {
  const call = calls.findLast(
    ({ id, index }) =>
      (!piece.id || !id || id === piece.id) &&
      (piece.index === undefined || index === undefined || index === piece.index),
  );
  if (!call) return piece.id || piece.name ? undefined : signatureOwner(calls, piece);
  // A name after complete arguments starts the next call, unless it is a bare repeat.
  const isNext = piece.name && (piece.arguments || piece.name !== call.name) && isObject(parseJson(call.arguments));
  return isNext ? undefined : call;
}

/** A signature in a delta of its own belongs to the latest call, whatever index it bears. */
function signatureOwner(calls: readonly DraftCall[], piece: DraftCall): DraftCall | undefined {
  return piece.fields.extra_content && !piece.arguments ? calls.at(-1) : undefined;
}
