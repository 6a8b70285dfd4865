import { makeStyles, mergeClasses } from "@fluentui/react-components";
import type { PreviewDocument } from "../../analysis/preview/preview.ts";
import { capitalized } from "../../base/wording.ts";
import { useToneFill } from "../parts/tone.ts";
import { Verbatim } from "../parts/verbatim.tsx";

const useStyles = makeStyles({ line: { display: "block", minHeight: "1lh", textDecorationLine: "none" } });

/** A text in full, before and after, with the lines marked that the other side lacks. */
export function DocumentChange({ document: { title, before, after } }: { document: PreviewDocument }) {
  const styles = useStyles();
  const fill = useToneFill();

  function lines(text: string, other: string, Changed: "del" | "ins") {
    const kept = new Set(other.split("\n")).add("");
    const changedFill = Changed === "del" ? fill.error : fill.success;
    return text.split("\n").map((line, index) => {
      const Line = kept.has(line) ? "span" : Changed;
      return (
        <Line key={index} className={mergeClasses(styles.line, !kept.has(line) && changedFill)}>
          {line}
        </Line>
      );
    });
  }

  return (
    <>
      {before !== "" && <Verbatim label={`${capitalized(title)}, before`}>{lines(before, after, "del")}</Verbatim>}
      <Verbatim label={before === "" ? `${capitalized(title)}, new` : `${capitalized(title)}, after`}>
        {after === "" ? <i>Removed</i> : lines(after, before, "ins")}
      </Verbatim>
    </>
  );
}
