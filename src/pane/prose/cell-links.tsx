import { Link } from "@fluentui/react-components";
import { Fragment, useState } from "react";
import { useSharedStyles } from "../styles.ts";
import { CellLink } from "./cell-link.tsx";

const FIRST = 4;

/** Addresses in a sentence, with any beyond the first few on request. */
export function CellLinks({ addresses }: { addresses: readonly string[] }) {
  const shared = useSharedStyles();
  const [all, setAll] = useState(false);
  const distinct = [...new Set(addresses)];
  return (
    <>
      {(all ? distinct : distinct.slice(0, FIRST)).map((address, index) => (
        <Fragment key={address}>
          {index > 0 && ", "}
          <CellLink address={address} />
        </Fragment>
      ))}{" "}
      {distinct.length > FIRST && (
        <Link inline className={shared.small} aria-expanded={all} onClick={() => setAll(!all)}>
          {all ? "show fewer" : `and ${distinct.length - FIRST} more`}
        </Link>
      )}{" "}
    </>
  );
}
