const HIDDEN = "[key]";

/** Shorter keys are placeholders such as "x" or "ollama", which also occur in ordinary text. */
const SHORTEST_SECRET = 8;

/** Removes the key from any text, in the spellings that JSON and URLs give it. */
export function withoutKey(text: string, apiKey: string): string {
  const key = apiKey.trim();
  if (key.length < SHORTEST_SECRET) return text;
  const quoted = JSON.stringify(key).slice(1, -1);
  const inQuery = new URLSearchParams({ "": key }).toString().slice(1);
  const spellings = [key, quoted, quoted.replaceAll("/", "\\/"), inQuery];
  return spellings.reduce((rest, spelling) => rest.replaceAll(spelling, HIDDEN), text);
}

/** Stricter, for an error's text: also removes a short key that stands alone, and a key that the server half masked. */
export function errorWithoutKey(text: string, apiKey: string): string {
  return withoutKey(text, apiKey).replace(/[\w*-]+/g, (word) =>
    word === apiKey.trim() || /\w\*{3}|\*{3}\w/.test(word) ? HIDDEN : word,
  );
}
