const JOINING = [
  "a an and as at by for from in into of on or the to with within before after than per including excluding",
  "aus an auf bei das dem den der des die für im mit nach oder und von vor zu zum zur",
  "à au aux avant de du en et la le les ou par pour sur",
  "con da del della di do e el las los para por y",
  "het naar op uit van voor",
];
const UNFINISHED = new RegExp(` (?:${JOINING.join(" ").replaceAll(" ", "|")})$`, "u");

/** It ends in a word that no label ends in, as "Effect of exchange rates on" does. */
export const isUnfinished = (text: string): boolean => UNFINISHED.test(text);

/** It starts a row of its own, although it is in lower case. */
export const isBreakdown = (text: string): boolean =>
  /^(?:of which|thereof|davon|darunter|dont|di cui|de los cuales|waarvan|varav)\b/.test(text);

/** The heading of a statement's column of references to its notes. */
export const isNoteHeading = (text: string): boolean =>
  /^(?:notes?|note\(s\)|notas?|noten?|not|noter|anhang\S*|anm\.?|erläuterung\S*|tz\.?|toelichting|annexe|附注|注記)(?: n[or]\.?)?$/iu.test(
    text,
  );

/** It stands where a figure would, as "n/a" or "NM" does. */
export const isPlaceholder = (text: string): boolean => /^(?:n[./]? ?[acdms]\.?|k\.? ?a\.?|\*+)$/i.test(text);
