import { Field, Input } from "@fluentui/react-components";
import { useState } from "react";
import { useAction } from "../use-action.ts";

const KINDS = {
  whole: { pattern: /^(?!0+$)(\d{1,12}|[1-9]\d{0,2}(,\d{3}){1,3})$/, wanted: "a whole number above zero" },
  amount: { pattern: /^(?![0.]+$)\d{0,6}\.?\d{1,4}$/, wanted: "a number above zero, as in 2.50" },
  price: { pattern: /^\d{0,6}\.?\d{1,6}$/, wanted: "a number, as in 2.50" },
};

interface Props {
  label: string;
  hint?: string;
  /** What an empty field means. */
  placeholder: string;
  kind: keyof typeof KINDS;
  value: number | undefined;
  onChange: (value: number | undefined) => Promise<void>;
}

/** A number that is saved on Enter or on leaving the field. */
export function NumberSetting({ label, hint, placeholder, kind, value, onChange }: Props) {
  const [typed, setTyped] = useState<string>();
  const { run, problem } = useAction();

  async function save() {
    if (typed === undefined) return;
    const text = typed.trim();
    if (text !== "" && !KINDS[kind].pattern.test(text)) throw new Error(`Not saved. Enter ${KINDS[kind].wanted}.`);
    await onChange(text === "" ? undefined : Number(text.replaceAll(",", "")));
    setTyped(undefined);
  }

  return (
    <Field label={label} size="small" hint={hint} validationMessage={problem}>
      <Input
        input={{ size: 1 }}
        inputMode={kind === "whole" ? "numeric" : "decimal"}
        placeholder={placeholder}
        value={typed ?? String(value ?? "")}
        onChange={(_, data) => setTyped(data.value)}
        onBlur={() => run(save)}
        onKeyDown={({ key }) => key === "Enter" && run(save)}
      />
    </Field>
  );
}
