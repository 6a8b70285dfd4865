import { Field, Input } from "@fluentui/react-components";
import { useState } from "react";
import { useAction } from "../use-action.ts";

interface Props {
  label: string;
  hint: string;
  /** What an empty field means. */
  placeholder: string;
  whole?: boolean;
  value: number | undefined;
  onChange: (value: number | undefined) => Promise<void>;
}

/** A number above zero, saved on Enter or on leaving the field. */
export function NumberSetting({ label, hint, placeholder, whole, value, onChange }: Props) {
  const [typed, setTyped] = useState<string>();
  const { run, problem } = useAction();

  async function save() {
    if (typed === undefined) return;
    const text = typed.trim();
    const isNumber = (whole ? /^\d{1,6}$/ : /^\d{0,6}\.?\d{1,4}$/).test(text) && Number(text) > 0;
    if (text !== "" && !isNumber)
      throw new Error(`Not saved. Enter a ${whole ? "whole number above zero" : "number above zero, as in 2.50"}.`);
    await onChange(text === "" ? undefined : Number(text));
    setTyped(undefined);
  }

  return (
    <Field label={label} size="small" hint={hint} validationMessage={problem}>
      <Input
        inputMode={whole ? "numeric" : "decimal"}
        placeholder={placeholder}
        value={typed ?? String(value ?? "")}
        onChange={(_, data) => setTyped(data.value)}
        onBlur={() => run(save)}
        onKeyDown={({ key }) => key === "Enter" && run(save)}
      />
    </Field>
  );
}
