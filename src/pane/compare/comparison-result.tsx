import { Button, mergeClasses } from "@fluentui/react-components";
import { comparisonPage } from "../../assistant/comparison/page.ts";
import type { Result, Versions } from "../../assistant/comparison/versions.ts";
import { groupBy } from "../../base/lists.ts";
import { ORDER } from "../../compare/bridge/groups.ts";
import { type ComparedFinding, differs } from "../../compare/comparison.ts";
import { kindTitle, movementOf, summaryOf } from "../../compare/describe.ts";
import { cornerOf, formatCell } from "../../formula/address.ts";
import { usePane } from "../context.ts";
import { download } from "../download.ts";
import { SEVERITY_MARKS } from "../findings/finding-row.tsx";
import { Callout } from "../parts/callout.tsx";
import { Disclosure } from "../parts/disclosure.tsx";
import { LongList } from "../parts/long-list.tsx";
import { Mark } from "../parts/mark.tsx";
import { CellLink } from "../prose/cell-link.tsx";
import { CellLinks } from "../prose/cell-links.tsx";
import { useSharedStyles } from "../styles.ts";
import { ChangeRow } from "./change-row.tsx";
import { Waterfall } from "./waterfall.tsx";

const FIRST_ROWS = 20;
/** With no more changes than this, every list starts open. */
const FEW_CHANGES = 30;

function FindingList({
  title,
  findings,
  isCurrent,
}: {
  title: string;
  findings: readonly ComparedFinding[];
  isCurrent?: true;
}) {
  const shared = useSharedStyles();
  if (findings.length === 0) return null;
  return (
    <Disclosure summary={`${title} (${findings.length})`} startsOpen={isCurrent}>
      <LongList items={findings} first={5}>
        {({ severity, cells, message }, index) => (
          <li key={index} className={mergeClasses(shared.ruled, shared.marked, shared.small)}>
            <Mark kind={SEVERITY_MARKS[severity]} label={severity} />
            <div className={shared.grow}>
              {isCurrent ? <CellLinks addresses={cells} /> : `${cells.join(", ")} `}
              {message}
            </div>
          </li>
        )}
      </LongList>
    </Disclosure>
  );
}

export function ComparisonResult({
  versions,
  result,
  isBusy,
}: {
  versions: Versions;
  result: Result;
  isBusy: boolean;
}) {
  const shared = useSharedStyles();
  const { assistant, report } = usePane();
  const { earlier, request, comparison, outdated } = result;
  const { bridges, structure, changes, findings, notCompared } = comparison;
  const startsOpen = structure.length + changes.length <= FEW_CHANGES;

  async function explainSelection() {
    const [area] = await assistant.workbook.selection();
    if (area) await versions.compare(earlier, { outputs: [formatCell(cornerOf(area))] });
  }

  const save = () => download("Comparison.html", new Blob([comparisonPage(comparison)], { type: "text/html" }));
  const again = (
    <Button size="small" disabledFocusable={isBusy} onClick={() => versions.compare(earlier, request)}>
      Compare again
    </Button>
  );
  return (
    <>
      {outdated && (
        <Callout tone="warning" action={again}>
          The workbook has changed.
        </Callout>
      )}
      <div className={shared.tight} role="status">
        <h3 className={shared.strong}>Since {comparison.old}</h3>
        <span className={shared.small}>{summaryOf(comparison)}</span>
      </div>
      <div>
        {bridges.map((bridge, index) => (
          <Disclosure
            key={bridge.output}
            startsOpen={index === 0}
            summary={
              <>
                <strong>{bridge.label}</strong> {movementOf(bridge)}
              </>
            }
          >
            <Waterfall bridge={bridge} />
          </Disclosure>
        ))}
      </div>
      {differs(comparison) && !comparison.unrelated && (
        <div className={shared.row}>
          <Button size="small" disabledFocusable={isBusy} onClick={() => explainSelection().catch(report)}>
            Explain the selected cell
          </Button>
          <Button size="small" onClick={save}>
            Save report
          </Button>
        </div>
      )}
      <div>
        <FindingList title="New findings" findings={findings.added} isCurrent />
        <FindingList title="Findings that are gone" findings={findings.removed} />
        {structure.length > 0 && (
          <Disclosure summary={`Structure (${structure.length})`} startsOpen={startsOpen}>
            <LongList items={structure} first={FIRST_ROWS}>
              {({ new: place, description }, index) => (
                <li key={index} className={mergeClasses(shared.ruled, shared.small)}>
                  {place ? <CellLink address={place} text={description} /> : description}
                </li>
              )}
            </LongList>
          </Disclosure>
        )}
        {[...groupBy(changes, ({ kind }) => kind)].map(([kind, list]) => (
          <Disclosure
            key={kind}
            summary={`${kindTitle(kind)} (${list.length})`}
            startsOpen={startsOpen && kind !== "format"}
          >
            <LongList items={list} first={FIRST_ROWS}>
              {(change, index) => <ChangeRow key={index} change={change} isBusy={isBusy} onRevert={versions.revert} />}
            </LongList>
          </Disclosure>
        ))}
      </div>
      {notCompared.map((gap) => (
        <p key={gap} className={shared.muted}>
          Not compared: {gap}
        </p>
      ))}
      {bridges.some(({ steps }) => steps.length > 1) && <p className={shared.muted}>{ORDER}</p>}
    </>
  );
}
