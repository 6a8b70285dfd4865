import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { lazy, Suspense, useRef, useState } from "react";
import { formatArea } from "../../formula/address.ts";
import { dataUrl } from "../../model/model.ts";
import type { Picture } from "../../workbook/workbook.ts";
import { useSharedStyles } from "../styles.ts";

const Enlarged = lazy(async () => ({ default: (await import("./enlarged.tsx")).Enlarged }));

const useStyles = makeStyles({
  grid: {
    display: "grid",
    gridTemplateColumns: "repeat(auto-fill, minmax(116px, 1fr))",
    gap: tokens.spacingHorizontalSNudge,
  },
  button: {
    padding: 0,
    overflow: "hidden",
    border: `1px solid ${tokens.colorNeutralStroke2}`,
    borderRadius: tokens.borderRadiusMedium,
    backgroundColor: tokens.colorNeutralBackground2,
    cursor: "zoom-in",
  },
  image: {
    display: "block",
    width: "100%",
    height: "88px",
    // The written cells can be anywhere in the picture, so none of it is cropped.
    objectFit: "contain",
    backgroundColor: "white",
  },
  caption: { display: "block", padding: "2px 6px", textAlign: "start" },
});

/** Screenshots as thumbnails, each of which can be enlarged. */
export function Pictures({ pictures }: { pictures: readonly Picture[] }) {
  const styles = useStyles();
  const shared = useSharedStyles();
  const [enlarged, setEnlarged] = useState<{ source: string; address: string }>();
  const opener = useRef<HTMLElement>(null);
  if (pictures.length === 0) return null;

  function close() {
    setEnlarged(undefined);
    requestAnimationFrame(() => opener.current?.focus());
  }

  return (
    <div className={styles.grid}>
      {pictures.map(({ png, area }) => {
        const picture = { source: dataUrl({ mediaType: "image/png", base64: png }), address: formatArea(area) };
        return (
          <button
            key={picture.address}
            type="button"
            className={mergeClasses(styles.button, shared.focusable)}
            aria-label={`Enlarge the screenshot of ${picture.address}`}
            onClick={({ currentTarget }) => {
              opener.current = currentTarget;
              setEnlarged(picture);
            }}
          >
            <img className={styles.image} src={picture.source} alt="" />
            <span className={mergeClasses(shared.muted, shared.oneLine, styles.caption)}>{picture.address}</span>
          </button>
        );
      })}
      <Suspense>{enlarged && <Enlarged {...enlarged} onClose={close} />}</Suspense>
    </div>
  );
}
