import { ToggleButton } from "@fluentui/react-components";
import { ShieldTaskRegular } from "@fluentui/react-icons";
import { useState } from "react";
import { counted } from "../../base/wording.ts";
import { type AuditReport, type Finding, SEVERITIES, type Severity } from "../../checks/finding.ts";
import { Points } from "../cards/points.tsx";
import { Disclosure } from "../parts/disclosure.tsx";
import { LongList } from "../parts/long-list.tsx";
import { Mark } from "../parts/mark.tsx";
import { Placard } from "../parts/placard.tsx";
import { useSharedStyles } from "../styles.ts";
import { ScanRow, SEVERITY_MARKS } from "./finding-row.tsx";

const FIRST_FINDINGS = 40;

interface Props {
  report: AuditReport & { readonly dismissed: readonly Finding[] };
  scanning: boolean;
}

export function FindingsReport({ report: { findings, dismissed, coverage }, scanning }: Props) {
  const shared = useSharedStyles();
  const [chosen, setChosen] = useState<Severity>();
  const groups = SEVERITIES.map((severity) => ({
    severity,
    members: findings.filter((finding) => finding.severity === severity),
  })).filter(({ members }) => members.length > 0);
  const listed = groups.find(({ severity }) => severity === chosen)?.members ?? findings;
  const list = (items: readonly Finding[], areDismissed: boolean) => (
    <LongList items={items} first={FIRST_FINDINGS}>
      {(finding) => <ScanRow key={finding.id} finding={finding} dismissed={areDismissed} scanning={scanning} />}
    </LongList>
  );

  return (
    <div className={shared.stack}>
      <p className={shared.muted} role="status">
        {counted(findings.length, "finding")} in {counted(coverage.formulas, "formula")} on{" "}
        {counted(coverage.sheets, "sheet")}
      </p>
      {groups.length > 0 && (
        <div className={shared.row}>
          {groups.map(({ severity, members }) => (
            <ToggleButton
              key={severity}
              className={shared.compact}
              size="small"
              shape="circular"
              icon={<Mark kind={SEVERITY_MARKS[severity]} />}
              title={`Show only ${severity}s`}
              checked={severity === chosen}
              onClick={() => setChosen(severity === chosen ? undefined : severity)}
            >
              {counted(members.length, severity)}
            </ToggleButton>
          ))}
        </div>
      )}
      <Points title="Not scanned" mark="stopped" points={coverage.notScanned} />
      {findings.length > 0 ? (
        list(listed, false)
      ) : (
        <Placard
          icon={<ShieldTaskRegular />}
          title={dismissed.length > 0 ? `${dismissed.length} dismissed` : "Nothing found"}
        >
          <p>
            {dismissed.length > 0 ? "The rules found nothing else." : "No rule found a fault."} Rules cannot tell
            whether the logic is what you meant: Review has a model read it.
          </p>
        </Placard>
      )}
      {dismissed.length > 0 && (
        <Disclosure summary={`Dismissed (${dismissed.length})`}>{list(dismissed, true)}</Disclosure>
      )}
    </div>
  );
}
