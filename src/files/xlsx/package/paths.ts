export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);

export const relationshipsPath = (path: string): string =>
  `${folderOf(path)}_rels/${path.slice(folderOf(path).length)}.rels`;

export const extensionOf = (path: string): string => path.slice(path.lastIndexOf(".") + 1).toLowerCase();

export function resolve(source: string, target: string): string {
  const segments = target.startsWith("/") ? [] : source.split("/").slice(0, -1);
  for (const segment of target.split(/[/\\]/)) {
    if (segment === "..") segments.pop();
    else if (segment !== "." && segment !== "") segments.push(segment);
  }
  return segments.join("/");
}

export function relativeTarget(source: string, path: string): string {
  const folder = folderOf(source);
  return path.startsWith(folder) ? path.slice(folder.length) : `../${relativeTarget(folder.slice(0, -1), path)}`;
}
