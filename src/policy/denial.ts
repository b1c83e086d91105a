/** Ends the judging of a call. Its message is what the model reads. */
export class Denial extends Error {}

/** An allowed program in a form that its table entry does not cover. A rule that names `word` lifts it. */
export class FormDenial extends Denial {
  constructor(readonly word: string, message: string) {
    super(message);
  }
}

/** A file's name, not known yet, stands where an option could do harm. */
export class FileNameDenial extends Denial {}

export function deny(why: string, instead: string): never {
  throw new Denial(`${why}. ${instead}.`);
}

export function denyForm(word: string, why: string, instead: string): never {
  throw new FormDenial(word, `${why}. ${instead}.`);
}

/** For shell syntax whose effect the guard does not follow. */
export function denySyntax(what: string): never {
  deny(`The guard cannot judge ${what}`, "Write it as plain commands with literal, quoted arguments");
}
