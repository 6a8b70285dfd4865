import { makeStyles, tokens } from "@fluentui/react-components";
import { use } from "react";
import { useSelect } from "./use-select.ts";
import { ReferenceFinderContext } from "./use-sheet-names.ts";

const useStyles = makeStyles({
  link: {
    color: tokens.colorBrandForegroundLink,
    textDecorationLine: "underline",
    textDecorationStyle: "dotted",
    textUnderlineOffset: "2px",
    ":hover": { color: tokens.colorBrandForegroundLinkHover, textDecorationStyle: "solid" },
    ":focus-visible": { outline: `2px solid ${tokens.colorStrokeFocus2}`, borderRadius: tokens.borderRadiusSmall },
  },
});

/** Selects the range in the workbook. An anchor, since a button would not wrap with the text around it. */
export function CellLink({ address, text = address }: { address: string; text?: string }) {
  const select = useSelect();
  return (
    <a
      className={useStyles().link}
      href={`#${encodeURIComponent(address)}`}
      title={`Select ${address}`}
      onClick={(event) => {
        event.preventDefault();
        event.stopPropagation();
        select(address);
      }}
    >
      {text}
    </a>
  );
}

/** Plain text whose cell references are links. */
export function Linked({ text }: { text: string }) {
  return use(ReferenceFinderContext)(text).map(({ start, text, address }) =>
    address ? <CellLink key={start} address={address} text={text} /> : text,
  );
}
