import { parseRect } from "../../../formula/address.ts";
import type { Link } from "../../../workbook/objects.ts";
import type { Package } from "../package/package.ts";
import type { XmlElement } from "../xml/element.ts";
import { decodeText } from "../xml/escape.ts";

function readLink(entry: XmlElement, target: string | undefined): Link | undefined {
  const rect = parseRect(entry.get("ref") ?? "");
  const [own, tip, display] = ["location", "tooltip", "display"].map((name) => decodeText(entry.get(name) ?? ""));
  // Some writers give a place in the workbook as the target of a relationship.
  const [address, location] = target?.startsWith("#") ? [undefined, target.slice(1)] : [target, own];
  return (
    rect && {
      rect,
      ...(address && { address }),
      ...(location && { location }),
      ...(tip && { tip }),
      ...(display && { display }),
    }
  );
}

export function findLinks(parts: Package, path: string, worksheet: XmlElement): { entry: XmlElement; link: Link }[] {
  const entries = worksheet.child("hyperlinks")?.children("hyperlink") ?? [];
  const targets = entries.length > 0 ? parts.targetsOf(path) : undefined;
  return entries.flatMap((entry) => {
    const link = readLink(entry, targets?.get(entry.relationshipId ?? ""));
    return link ? { entry, link } : [];
  });
}
