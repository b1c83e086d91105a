import { distance } from "fastest-levenshtein";

/** The known name that `typed` is most likely a slip for, if any is close. */
function nearestName(typed: string, names: readonly string[]): string | null {
  const [best] = names.map((name) => ({ name, edits: distance(typed.toLowerCase(), name.toLowerCase()) }))
    .sort((a, b) => a.edits - b.edits);
  return best && best.edits <= Math.max(2, Math.min(4, typed.length / 3)) ? best.name : null;
}

/** `; did you mean "x"?`, or nothing. */
export function didYouMean(typed: string, names: readonly string[]): string {
  const nearest = nearestName(typed, names);
  return nearest === null ? "" : `; did you mean "${nearest}"?`;
}
