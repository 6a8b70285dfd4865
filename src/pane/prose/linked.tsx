import { use } from "react";
import { CellLink } from "./cell-link.tsx";
import { ReferenceFinderContext } from "./use-sheet-names.ts";

/** Plain text whose cell references are links. */
export function Linked({ text }: { text: string }) {
  return use(ReferenceFinderContext)(text).map(({ start, text, address }) =>
    address ? <CellLink key={start} address={address} text={text} /> : text,
  );
}
