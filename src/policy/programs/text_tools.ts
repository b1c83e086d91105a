import { checkAwk } from "./awk.ts";
import { checkFind } from "./find.ts";
import { checkJq, checkYq } from "./jq.ts";
import { each, type ProgramTable } from "./program.ts";
import { checkSed } from "./sed.ts";
import {
  checkDate,
  checkInputAndOutput,
  checkPrintf,
  checkSearch,
  checkStrings,
  checkTest,
  checkTree,
} from "./text_checks.ts";

/** The options that grep, git grep and ripgrep share. */
export const SEARCH_OPTIONS = `e|regexp= f|file< F|fixed-strings i|ignore-case w|word-regexp v|invert-match
  m|max-count= n|line-number o|only-matching q|quiet a|text l|files-with-matches c|count A|after-context=
  B|before-context= C|context=`;

/** From the option lists of GNU coreutils, grep, sed, gawk, ripgrep and jq, and of their BSD namesakes. */
export const TEXT_TOOLS: ProgramTable = {
  ...each("", "cat, tac, rev, comm, zcat, expand, fold", { options: "", open: true }),
  ...each("", "head, tail", { options: "# n|lines= c|bytes= q v", open: true }),
  ...each("", "md5sum, sha1sum, sha256sum, shasum, cksum", { options: "a|algorithm= b t tag", inert: true }),
  ...each("", "basename, dirname, echo, expr, false, id, pwd, seq, sleep, tr, true, type, uname, which, whoami", {
    options: null,
    operands: "text",
  }),
  ...each("", "node --version, node -v, php --version, php -v, python --version, python3 --version", { options: "" }),
  ...each("", "grep, egrep, fgrep", {
    options: `${SEARCH_OPTIONS} # E|extended-regexp G|basic-regexp P|perl-regexp no-ignore-case x|line-regexp
      z|null-data s|no-messages V b|byte-offset line-buffered H|with-filename h|no-filename label= silent
      binary-files= I d|directories= D|devices= r|recursive R|dereference-recursive include= exclude= exclude-from<
      exclude-dir= L|files-without-match T|initial-tab Z|null group-separator= no-group-separator color|colour?
      U|binary`,
    inert: true,
    operands: "text",
    check: checkSearch,
  }),
  rg: {
    options: `${SEARCH_OPTIONS} pre! hostname-bin! z|search-zip! L|follow! auto-hybrid-regex binary block-buffered
      b|byte-offset s|case-sensitive color= colors= column no-column context-separator= no-context-separator
      count-matches crlf debug dfa-size-limit= E|encoding= engine= field-context-separator= field-match-separator=
      files files-without-match g|glob= glob-case-insensitive h heading .|hidden no-hidden iglob= ignore ignore-file<
      include-zero json line-buffered x|line-regexp M|max-columns= max-columns-preview d|max-depth|maxdepth=
      max-filesize= mmap U|multiline multiline-dotall no-config I|no-filename no-heading no-ignore no-ignore-dot
      no-ignore-exclude no-ignore-files no-ignore-global no-ignore-messages no-ignore-parent no-ignore-vcs
      N|no-line-number no-messages no-mmap no-require-git no-unicode 0|null null-data one-file-system passthru
      path-separator= P|pcre2 p|pretty regex-size-limit= r|replace= S|smart-case sort= sortr= sort-files stats
      stop-on-nonmatch j|threads= trim t|type= type-add= type-clear= type-list T|type-not= u|unrestricted V vimgrep
      H|with-filename include= exclude= exclude-dir=`,
    operands: "text",
    check: checkSearch,
  },
  sed: {
    options: "n|quiet|silent e|expression= E|r|regexp-extended s|separate u|unbuffered z|null-data posix sandbox " +
      "debug i|in-place? f|file!",
    operands: "text",
    check: checkSed,
    instead: "Give the script as an argument, as in `sed -n '10,40p' <file>`",
  },
  ...each("", "awk, gawk", {
    options: "F|field-separator= v|assign= posix traditional re-interval sandbox",
    optionsFirst: true,
    operands: "text",
    check: checkAwk,
    instead: "Give the program as an argument, with only -F and -v",
  }),
  find: { options: null, operands: "text", check: checkFind },
  jq: { options: null, operands: "text", check: checkJq },
  yq: {
    options: "r|raw-output|unwrapScalar y|yaml-output Y c|compact-output e|exit-status P|prettyPrint M|no-colors " +
      "N|no-doc o|output-format= p|input-format= I|indent=",
    operands: "text",
    check: checkYq,
  },
  sort: {
    options: `b|ignore-leading-blanks d|dictionary-order f|ignore-case g|general-numeric-sort i|ignore-nonprinting
      M|month-sort h|human-numeric-sort n|numeric-sort R|random-sort r|reverse sort= V|version-sort c C check? debug
      k|key= m|merge o|output> s|stable t|field-separator= parallel= u|unique z|zero-terminated`,
  },
  uniq: {
    options: `c|count d|repeated D all-repeated? f|skip-fields= group? i|ignore-case s|skip-chars= u|unique
      z|zero-terminated w|check-chars=`,
    optionsFirst: true,
    check: checkInputAndOutput,
  },
  xxd: { options: null, operands: "text", check: checkInputAndOutput },
  base64: { options: "d|D|decode w|wrap= i|ignore-garbage" },
  file: {
    options: "b|brief i|I|mime mime-type mime-encoding extension k|keep-going L|dereference h|no-dereference N|no-pad",
    operands: "names",
  },
  tree: {
    options: `a d f i L= P= I= F p s h u g D C n t r v U c J X Q N q A S x du si prune noreport dirsfirst filesfirst
      gitignore matchdirs ignore-case filelimit= charset= sort= timefmt=`,
    check: checkTree,
    operands: "names",
  },
  date: {
    options: "d|date= u|utc|universal I|iso-8601? R|rfc-email rfc-3339= r|reference= v= j",
    operands: "text",
    check: checkDate,
  },
  diff: {
    options: `u c q r N w b B y i a s brief U= C= W|width= I|ignore-matching-lines= x|exclude= label= X|exclude-from<
      from-file< to-file<`,
    open: true,
  },
  cmp: { options: "s l b i|ignore-initial= n|bytes=", open: true },
  column: { options: "t s|separator= o|output-separator= c= N=", open: true },
  cut: { options: "s b|bytes= c|characters= d|delimiter= f|fields= output-delimiter=", open: true },
  du: { options: "s h a c k m d|max-depth= exclude= X|exclude-from< files0-from<", open: true, operands: "names" },
  hexdump: { options: "C c n|length= s|skip= e|format= f|format-file<", open: true },
  join: { options: "t= a= e= j= o= v= 1= 2=", open: true },
  ls: { options: "l a A h R t r S d F 1 ignore= hide=", open: true, operands: "names" },
  nl: { options: "b= n= s|number-separator= v= w=", open: true },
  od: { options: "c x A= j= N= t=", open: true },
  paste: { options: "s d|delimiters=", open: true },
  readlink: { options: "f e m n", open: true, operands: "names" },
  realpath: { options: "e m s relative-to=", open: true, operands: "names" },
  stat: { options: "L c|format= printf=", open: true, operands: "names" },
  strings: { options: "a n|bytes= t= e=", open: true, check: checkStrings },
  wc: { options: "l|lines w|words c|bytes m|chars L|max-line-length", inert: true },
  printf: { options: null, operands: "text", check: checkPrintf },
  test: { options: null, operands: "text", check: checkTest },
};
