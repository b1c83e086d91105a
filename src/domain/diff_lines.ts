export interface DiffLine {
  kind: "header" | "hunk" | "added" | "removed" | "context";
  text: string;
}

const KINDS: Record<string, DiffLine["kind"]> = { "@": "hunk", "+": "added", "-": "removed" };

/** A patch as people read it: each line with its kind, and without the encoded content of binary files. */
export function diffLines(patch: string): DiffLine[] {
  return patch.split(/(?<=\n)(?=diff --git )/).flatMap((file) => {
    const lines = file.replace(/\nGIT binary patch\n.*/s, "\nBinary file").replace(/\n$/, "").split("\n");
    const start = lines.findIndex((line) => line.startsWith("@@"));
    return lines.map((text, index): DiffLine => ({
      kind: start < 0 || index < start ? "header" : KINDS[text.charAt(0)] ?? "context",
      text,
    }));
  });
}
