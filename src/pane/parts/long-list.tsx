import { Link, mergeClasses } from "@fluentui/react-components";
import { type ReactNode, useState } from "react";
import { useSharedStyles } from "../styles.ts";

const STEP = 100;

interface Props<Item> {
  items: readonly Item[];
  /** How many to draw until the user asks for more. */
  first: number;
  className?: string;
  /** Returns an `li` with a key. */
  children: (item: Item, index: number) => ReactNode;
}

/** Draws the start of a list, and says how much more there is. */
export function LongList<Item>({ items, first, className, children }: Props<Item>) {
  const shared = useSharedStyles();
  const [limit, setLimit] = useState(first);
  // The link takes as much room as the one item that it would hide.
  const shown = items.length <= limit + 1 ? items : items.slice(0, limit);
  const rest = items.length - shown.length;
  const more = rest > STEP + 1 ? `Show ${STEP} more of ${rest.toLocaleString("en-US")}` : `Show ${rest} more`;
  return (
    <div className={shared.tight}>
      <ul className={mergeClasses(shared.list, className)}>{shown.map(children)}</ul>
      {items.length > first + 1 && (
        <Link
          className={shared.small}
          aria-expanded={rest === 0}
          onClick={() => setLimit(rest > 0 ? limit + STEP : first)}
        >
          {rest > 0 ? more : "Show fewer"}
        </Link>
      )}
    </div>
  );
}
