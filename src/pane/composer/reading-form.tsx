import { Field, Select } from "@fluentui/react-components";
import type { TableAttachment } from "../../agent/attachment.ts";
import { type CsvDialect, columnLabel, READINGS, type Reading, SEPARATOR_NAMES } from "../../files/csv/dialect.ts";
import { columnName } from "../../formula/address.ts";
import { Disclosure } from "../parts/disclosure.tsx";

const ENCODINGS: Readonly<Record<string, string>> = {
  "utf-8": "Unicode",
  "utf-16": "Unicode",
  "windows-1252": "Western",
  "windows-1250": "Central European",
  "windows-1251": "Cyrillic",
  "windows-1253": "Greek",
  "windows-1254": "Turkish",
  "windows-1255": "Hebrew",
  "windows-1256": "Arabic",
  "windows-1257": "Baltic",
  "windows-1258": "Vietnamese",
  "windows-874": "Thai",
  macintosh: "Mac",
  shift_jis: "Japanese",
  gb18030: "Simplified Chinese",
  big5: "Traditional Chinese",
  "euc-kr": "Korean",
};
const ENCODING_NAMES = Object.fromEntries(Object.entries(ENCODINGS).map(([code, name]) => [code, `${name} (${code})`]));

interface ChoiceProps {
  label: string;
  /** How the file is read now. */
  found: string;
  given: string | undefined;
  options: Readonly<Record<string, string>>;
  onChoose: (value: string | undefined) => void;
}

function Choice({ label, found, given, options, onChoose }: ChoiceProps) {
  return (
    <Field label={label} size="small">
      <Select
        select={{ style: { width: "100%" } }}
        value={given ?? ""}
        onChange={(_, { value }) => onChoose(value || undefined)}
      >
        <option value="">{given ? "Automatic" : `Automatic: ${found}`}</option>
        {Object.entries(options).map(([value, name]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </Select>
    </Field>
  );
}

/** How an attached text file is read, for the user to overrule. */
export function ReadingForm({ file, onChange }: { file: TableAttachment; onChange: (dialect: CsvDialect) => void }) {
  const { name, report, dialect = {} } = file;
  if (!report) return null;
  const { columns: settings = [] } = dialect;
  function setReading(column: string, as: Reading | undefined) {
    const others = settings.filter((setting) => setting.column !== column);
    onChange({ ...dialect, columns: as ? [...others, { column, as }] : others });
  }
  return (
    <Disclosure summary={`How ${name} is read`}>
      <Choice
        label="Encoding"
        found={ENCODING_NAMES[report.encoding] ?? report.encoding}
        given={dialect.encoding}
        options={ENCODING_NAMES}
        onChoose={(encoding) => onChange({ ...dialect, encoding })}
      />
      <Choice
        label="Separator"
        found={SEPARATOR_NAMES[report.separator] ?? report.separator}
        given={dialect.separator}
        options={SEPARATOR_NAMES}
        // Another separator makes other columns.
        onChoose={(separator) => onChange({ encoding: dialect.encoding, separator })}
      />
      {report.columns.map((column) => {
        const letter = columnName(column.column);
        return (
          <Choice
            key={letter}
            label={`Column ${columnLabel(column)}`}
            found={column.reading}
            given={settings.find((setting) => setting.column === letter)?.as}
            options={READINGS}
            onChoose={(as) => setReading(letter, as as Reading | undefined)}
          />
        );
      })}
    </Disclosure>
  );
}
