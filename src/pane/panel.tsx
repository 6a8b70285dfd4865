import { makeStyles, mergeClasses } from "@fluentui/react-components";
import { type ReactNode, Suspense, useLayoutEffect, useRef, useState } from "react";
import { Boundary } from "./parts/boundary.tsx";
import { Waiting } from "./parts/placard.tsx";

const useStyles = makeStyles({
  root: { position: "absolute", inset: 0, overflowY: "auto", scrollbarWidth: "thin", outlineStyle: "none" },
  hidden: { visibility: "hidden" },
});

/** One view. It loads when first shown, and from then on keeps its scroll position and whatever was typed in it. */
export function Panel({ name, shown, children }: { name: string; shown: boolean; children: ReactNode }) {
  const styles = useStyles();
  const panel = useRef<HTMLDivElement>(null);
  const [visited, setVisited] = useState(shown);
  if (shown && !visited) setVisited(true);

  // A button in the view that was left cannot keep the focus.
  useLayoutEffect(() => {
    if (shown && document.activeElement?.closest("[role=tabpanel][inert]")) panel.current?.focus();
  }, [shown]);

  if (!visited) return null;
  return (
    <div
      ref={panel}
      className={mergeClasses(styles.root, !shown && styles.hidden)}
      role="tabpanel"
      aria-label={name}
      tabIndex={-1}
      inert={!shown}
    >
      <Boundary name={name}>
        <Suspense fallback={<Waiting label="Loading" />}>{children}</Suspense>
      </Boundary>
    </div>
  );
}
