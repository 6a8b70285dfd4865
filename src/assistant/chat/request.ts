/** What a run is asked to do, as data, so that asking does not load the code that does it. */
export type Request =
  | { readonly kind: "answer" | "init" | "verify" }
  | { readonly kind: "plan"; readonly task: string }
  | { readonly kind: "agent"; readonly role: string; readonly task: string };

export const ANSWER: Request = { kind: "answer" };
