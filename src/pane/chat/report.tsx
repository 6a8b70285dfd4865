import { parseReview } from "../../agent/review.ts";
import { ReviewBody } from "../cards/review-body.tsx";
import { Markdown } from "../prose/markdown.tsx";

/** A sub-agent's words: a Reviewer's JSON as a review, and anything else as Markdown. */
export function Report({ text }: { text: string }) {
  const review = parseReview(text);
  return review ? <ReviewBody review={review} /> : <Markdown text={text} />;
}
