import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { useState } from "react";
import type { QuestionEntry } from "../../agent/entries.ts";
import { useAssistant } from "../context.ts";
import type { MarkKind } from "../parts/mark.tsx";
import { Linked } from "../prose/cell-link.tsx";
import { useSharedStyles } from "../styles.ts";
import { CardButton } from "./card-button.tsx";
import { CardFrame } from "./card-frame.tsx";
import { ReplyField } from "./reply-field.tsx";

const MARKS: Readonly<Record<QuestionEntry["status"], MarkKind>> = {
  waiting: "question",
  answered: "done",
  stopped: "stopped",
};

const useStyles = makeStyles({
  options: { gap: tokens.spacingVerticalXS, "& > button": { justifyContent: "flex-start", textAlign: "start" } },
});

export function QuestionCard({ entry: { id, question, options, status, answer } }: { entry: QuestionEntry }) {
  const styles = useStyles();
  const shared = useSharedStyles();
  const { chat } = useAssistant();
  const [ownWords, setOwnWords] = useState("");
  const awaited = status === "waiting";
  const outcome = answer === undefined ? "Not answered" : `You answered: ${answer}`;
  return (
    <CardFrame
      entryId={id}
      mark={MARKS[status]}
      title={<Linked text={question} />}
      subtitle={awaited ? undefined : outcome}
      awaited={awaited}
    >
      {awaited && (
        <div className={mergeClasses(shared.stack, styles.options)}>
          {[...new Set(options)].map((option) => (
            <CardButton key={option} onPress={() => chat.answer(id, option)}>
              {option}
            </CardButton>
          ))}
          <ReplyField
            label="Answer in your own words"
            value={ownWords}
            onChange={setOwnWords}
            onSubmit={() => chat.answer(id, ownWords.trim())}
          />
        </div>
      )}
    </CardFrame>
  );
}
