import { makeStyles, mergeClasses } from "@fluentui/react-components";
import { ZoomIn16Regular, ZoomOut16Regular } from "@fluentui/react-icons";
import { useCallback, useLayoutEffect, useRef, useState } from "react";
import type { Excerpt } from "../../assistant/cell-source.ts";
import { around, type Box } from "../../files/pdf/page.ts";
import { dataUrl } from "../../model/model.ts";
import { Callout } from "../parts/callout.tsx";
import { IconButton } from "../parts/icon-button.tsx";
import { Scrollable } from "../parts/scrollable.tsx";
import { useLoaded } from "../use-loaded.ts";
import { useExcerptStyles } from "./excerpt-styles.ts";

/** Pixels to the point, at which a statement's small print can be read. */
const ZOOM = 1.35;
/** In points, around a figure. An edge close beside it would read as a 1. */
const MARGIN = { down: 0.5, across: 4 };

const useStyles = makeStyles({
  root: { position: "relative" },
  page: { position: "relative", minWidth: "100%" },
  image: { position: "absolute", width: "100%", height: "100%" },
  mark: { position: "absolute", borderRadius: "1px" },
  // It leads the eye to the label, which is out of sight in a narrow pane.
  line: { position: "absolute", insetInline: 0, backgroundColor: "rgb(255 214 0 / 14%)" },
  zoom: { position: "absolute", top: "4px", left: "4px" },
});

const NAMES = { taken: "The cell's figure", named: "The figure that the cell's labels name" };

export function PageExcerpt({ document, page, marks, label }: Extract<Excerpt, { kind: "page" }> & { label: string }) {
  const styles = useStyles();
  const shared = useExcerptStyles();
  const frame = useRef<HTMLDivElement>(null);
  const [fitted, setFitted] = useState(false);
  const image = useLoaded(useCallback((signal) => document.draw(page.number, undefined, signal), [document, page]));

  useLayoutEffect(() => {
    const box = frame.current;
    if (!box || marks.length === 0) return;
    const { left, right, top, bottom } = around(marks);
    const zoom = fitted ? box.clientWidth / page.width : box.scrollWidth / page.width;
    // More is shown above it, where its heading is.
    box.scrollTo(
      ((left + right) / 2) * zoom - box.clientWidth / 2,
      ((top + bottom) / 2) * zoom - box.clientHeight * 0.65,
    );
  }, [marks, page, fitted]);

  if (image.state === "failed") return <Callout tone="error">{image.reason}</Callout>;
  const share = (points: number, of: number) => `${(100 * points) / of}%`;
  const down = ({ top, bottom }: Box) => ({
    top: share(top - MARGIN.down, page.height),
    height: share(bottom - top + 2 * MARGIN.down, page.height),
  });
  const across = ({ left, right }: Box) => ({
    left: share(left - MARGIN.across, page.width),
    width: share(right - left + 2 * MARGIN.across, page.width),
  });
  return (
    <div className={styles.root}>
      <Scrollable ref={frame} label={label} className={shared.frame}>
        <div
          className={styles.page}
          style={{ width: fitted ? "100%" : page.width * ZOOM, aspectRatio: `${page.width} / ${page.height}` }}
        >
          {image.state === "ready" && (
            <img
              className={styles.image}
              src={dataUrl({ mediaType: "image/png", base64: image.value.png })}
              alt={label}
            />
          )}
          {marks[0] && <div className={styles.line} style={down(marks[0])} />}
          {marks.map((mark) => (
            <div
              key={`${mark.role} ${mark.left} ${mark.top}`}
              role="img"
              aria-label={NAMES[mark.role]}
              className={mergeClasses(styles.mark, shared[mark.role])}
              style={{ ...down(mark), ...across(mark) }}
            />
          ))}
        </div>
      </Scrollable>
      <IconButton
        className={styles.zoom}
        appearance="secondary"
        label={fitted ? "Zoom in on the figure" : "Fit the page to the width"}
        icon={fitted ? <ZoomIn16Regular /> : <ZoomOut16Regular />}
        onClick={() => setFitted(!fitted)}
      />
    </div>
  );
}
