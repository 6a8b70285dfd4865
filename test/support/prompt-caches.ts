import { createHash } from "node:crypto";
import { memoize, sumBy } from "es-toolkit";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

/** Base64 of a PNG's signature, and the rest of the file. */
const PNG = /iVBORw0KGgo[\w+/=]+/g;
const PIXELS_PER_TOKEN = 750;

const tokensOf = memoize((json: string) => {
  const pixels = (png) => ((bytes) => bytes.readUInt32BE(16) * bytes.readUInt32BE(20))(Buffer.from(png, "base64"));
  return countTokens(json.replace(PNG, "")) + Math.ceil(sumBy(json.match(PNG) ?? [], pixels) / PIXELS_PER_TOKEN);
});

/** A request of any API as its blocks, in the order in which a provider reads them. */
function blocksOf({ tools = [], system = [], instructions, messages = [], input = [] }) {
  const partsOf = ({ content, tool_calls = [], ...head }) =>
    [...(Array.isArray(content) ? content : [{ content }]), ...tool_calls].map((part) => ({ ...head, ...part }));
  return [
    ...tools,
    ...system,
    ...(instructions ? [{ instructions }] : []),
    ...[...messages, ...input].flatMap(partsOf),
  ];
}

/** Each prefix of a request that ends with a block. */
function prefixesOf(request) {
  const hash = createHash("sha1").update(request.prompt_cache_key ?? "");
  let tokens = 0;
  return blocksOf(request).map(({ cache_control, ...block }, index, all) => {
    const json = JSON.stringify(block);
    tokens += tokensOf(json);
    const isMarked = Boolean(cache_control ?? (index === all.length - 1 && request.cache_control));
    return { id: hash.update(json).copy().digest("hex"), tokens, isMarked };
  });
}

/** Claude stores a prefix only at a breakpoint, of which it takes four, and looks at most 20 blocks back from each. */
function breakpoints(prefixes, stored) {
  const marks = prefixes.flatMap(({ isMarked }, index) => (isMarked ? index : []));
  if (marks.length > 4) throw new Error(`A request has ${marks.length} breakpoints.`);
  const reached = marks.flatMap((mark) => prefixes.slice(Math.max(0, mark - 19), mark + 1));
  const hit = Math.max(0, ...reached.filter(({ id }) => stored.has(id)).map(({ tokens }) => tokens));
  for (const mark of marks) if (prefixes[mark].tokens >= 4096) stored.add(prefixes[mark].id);
  return hit;
}

/** Any prefix that was sent before, from a least size, in steps. */
const automatic =
  (least, step, { keepsOnlyLast = false } = {}) =>
  (prefixes, stored) => {
    const hit = prefixes.findLast(({ id }) => stored.has(id))?.tokens ?? 0;
    if (keepsOnlyLast) stored.clear();
    for (const { id } of prefixes) stored.add(id);
    return hit < least ? 0 : hit - (hit % step);
  };

export const CACHES = {
  anthropic: breakpoints,
  openrouter: breakpoints,
  openai: automatic(1024, 128),
  azure: automatic(1024, 128),
  gemini: automatic(4096, 1),
  deepseek: automatic(64, 64),
  ollama: automatic(1, 1, { keepsOnlyLast: true }),
};

/** Of the input after the first request, the share that the provider's cache would hold. */
export function cachedShare(provider, requests) {
  const stored = new Set();
  const counts = requests
    .map(prefixesOf)
    .map((all) => ({ hit: CACHES[provider](all, stored), sent: all.at(-1).tokens }));
  return sumBy(counts.slice(1), ({ hit }) => hit) / sumBy(counts.slice(1), ({ sent }) => sent);
}
