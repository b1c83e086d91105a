import * as fc from "fast-check";

/** Pieces of shell syntax, and harmless writes that stay in the current folder. */
const FRAGMENTS = [
  ...`' " \\ \` $ $( ) ( { } [ ] [[ ]] (( )) \${ $' ; & && | || < << <<< > >> 2> # = , * ? ! - -- -i -e -o -n {} \\;`
    .split(" "),
  ...[
    " ",
    " ",
    "\n",
    "\t",
    "\\\n",
    "''",
    '""',
    "made",
    " touch made ",
    ";touch made;",
    "$(touch made)",
    " --output=made",
  ],
  ...["w made", ">made", "EOF", "\nEOF\n", "x=", "$x", "é", "\r"],
];

/** Commands with a few pieces of syntax put in or cut out, which lands near the edge of what a parser accepts. */
export function mutationsOf(commands) {
  const edit = fc.tuple(fc.noBias(fc.nat(999)), fc.constantFrom(0, 0, 0, 1, 2), fc.constantFrom(...FRAGMENTS));
  return fc.tuple(fc.noBias(fc.constantFrom(...commands)), fc.array(edit, { minLength: 1, maxLength: 3 }))
    .map(([command, edits]) =>
      edits.reduce((text, [place, cut, fragment]) => {
        const at = place % (text.length + 1);
        return text.slice(0, at) + fragment + text.slice(at + cut);
      }, command)
    );
}
