import { makeStyles } from "@fluentui/react-components";
import { useEffect, useState } from "react";
import { messageOf } from "../../base/wording.ts";
import { type AnchoredChart, chartsOn } from "../../render/chart/anchored.ts";
import { drawChart } from "../../render/draw-chart.ts";
import type { GridStore } from "./grid-store.ts";

const useStyles = makeStyles({
  // The cells under a chart can still be selected, and the wheel still scrolls.
  chart: { position: "absolute", zIndex: 10, maxWidth: "none", pointerEvents: "none" },
});

function ChartImage({ store, chart }: { readonly store: GridStore; readonly chart: AnchoredChart }) {
  const styles = useStyles();
  const { snapshot, sheet } = store.cursor.place;
  const [png, setPng] = useState<string>();
  useEffect(() => {
    let isWanted = true;
    drawChart(snapshot, sheet.name, chart.name).then(
      (drawn) => isWanted && setPng(drawn),
      (error) => store.refuse(`The chart "${chart.name}" could not be drawn: ${messageOf(error)}`),
    );
    return () => {
      isWanted = false;
    };
  }, [store, snapshot, sheet.name, chart.name]);

  const box = store.view.boxOf(chart.rect);
  if (!png || !box) return null;
  const { x, y, width, height, shownFrom } = box;
  const clipPath = `inset(${Math.max(shownFrom.y - y, 0)}px 0 0 ${Math.max(shownFrom.x - x, 0)}px)`;
  return (
    <img
      className={styles.chart}
      style={{ left: x, top: y, width, height, clipPath }}
      src={`data:image/png;base64,${png}`}
      alt={`Chart: ${chart.title || chart.name}`}
    />
  );
}

/** The open sheet's charts, each over the cells that it covers. */
export function ChartLayer({ store }: { readonly store: GridStore }) {
  const { sheet } = store.cursor.place;
  return chartsOn(sheet).map((chart) => <ChartImage key={`${sheet.id}/${chart.name}`} store={store} chart={chart} />);
}
