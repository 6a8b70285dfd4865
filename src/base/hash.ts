/** A short digest that tells texts apart. It is no defence against anyone who wants two to collide. */
export function digest(texts: Iterable<string>): string {
  let [a, b] = [0x811c9dc5, 0x1b873593];
  for (const text of texts) {
    for (let index = 0; index <= text.length; index++) {
      const code = index < text.length ? text.charCodeAt(index) : 0;
      a = Math.imul(a ^ code, 0x01000193);
      b = Math.imul(b ^ code, 0x5bd1e995) ^ (b >>> 15);
    }
  }
  return [a, b].map((half) => (half >>> 0).toString(36)).join("");
}
