import type { Package, Relationship } from "./package.ts";
import { relationshipsPath, relativeTarget } from "./paths.ts";

/** A path like this one that is free: the same, if it can be. */
function freePath(parts: Package, path: string): string {
  const [, stem = path, extension] = /^(.*?)\d*\.([^./]+)$/.exec(path) ?? [];
  return parts.has(path) ? parts.unusedPath(stem, extension) : path;
}

/**
 * Copies a part into another package, with all that it points to and `follows` lets through. Returns its path there.
 * `copied` gives the parts that the target has already, by their paths in the source.
 */
export function copyPart(
  from: Package,
  to: Package,
  path: string,
  follows: (link: Relationship) => boolean = () => true,
  copied = new Map<string, string>(),
): string {
  const known = copied.get(path);
  if (known) return known;
  const own = freePath(to, path);
  copied.set(path, own);
  to.putBytes(own, from.typeOf(path), from.bytes(path));
  if (!from.has(relationshipsPath(path))) return own;
  const [links, inside] = [from.xml(relationshipsPath(path)).clone(), from.related(path)];
  const kept = links.children().filter((entry) => {
    const link = inside.find(({ id }) => id === entry.get("Id"));
    if (!link) return entry.get("TargetMode") === "External";
    return follows(link) && entry.set({ Target: relativeTarget(own, copyPart(from, to, link.path, follows, copied)) });
  });
  to.put(relationshipsPath(own), from.typeOf(relationshipsPath(path)), links.setContent(kept));
  return own;
}
