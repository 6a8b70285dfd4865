import { makeStyles, tokens } from "@fluentui/react-components";
import { type ReactNode, useSyncExternalStore } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";

const NARROWEST = 320;
const narrowWindow = matchMedia(`(max-width: ${NARROWEST * 2 + 60}px)`);

function subscribe(listener: () => void): () => void {
  narrowWindow.addEventListener("change", listener);
  return () => narrowWindow.removeEventListener("change", listener);
}

const useStyles = makeStyles({
  split: { flex: 1, minHeight: 0 },
  handle: {
    minWidth: "4px",
    minHeight: "4px",
    backgroundColor: tokens.colorNeutralStroke2,
    ":hover": { backgroundColor: tokens.colorBrandStroke1 },
    ":focus-visible": { backgroundColor: tokens.colorBrandStroke1 },
  },
});

/** The grid with the pane beside it, or under it in a narrow window. */
export function Split({ main, side }: { readonly main: ReactNode; readonly side: ReactNode }) {
  const styles = useStyles();
  const isStacked = useSyncExternalStore(subscribe, () => narrowWindow.matches);
  return (
    <main className={styles.split}>
      <Group orientation={isStacked ? "vertical" : "horizontal"}>
        <Panel minSize={isStacked ? "20%" : NARROWEST}>{main}</Panel>
        <Separator className={styles.handle} aria-label={isStacked ? "Height of the pane" : "Width of the pane"} />
        <Panel
          id={isStacked ? "pane-below" : "pane-beside"}
          defaultSize={isStacked ? "60%" : 400}
          minSize={isStacked ? "20%" : NARROWEST}
          groupResizeBehavior="preserve-pixel-size"
        >
          {side}
        </Panel>
      </Group>
    </main>
  );
}
