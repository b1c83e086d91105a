/** Ends the judging of a call. Its message is what the model reads. */
export class Denial extends Error {
  constructor(readonly why: string, instead: string) {
    super(`${why}. ${instead}.`);
  }
}

/** An allowed program in a form that its table entry does not cover. A rule that names `word` lifts it. */
export class FormDenial extends Denial {
  constructor(readonly word: string, why: string, instead: string) {
    super(why, instead);
  }
}

/** A file's name, not known yet, stands where an option could do harm. */
export class FileNameDenial extends Denial {}

export function deny(why: string, instead: string): never {
  throw new Denial(why, instead);
}

/** The rules forbid it, as opposed to the guard being unsure. No user is asked about it. */
export class FirmDenial extends Denial {}

export function denyFirmly(why: string, instead: string): never {
  throw new FirmDenial(why, instead);
}

/** Runs a check, and returns its denial unless that is firm. */
export function doubtOf(check: () => unknown): Denial | null {
  try {
    check();
    return null;
  } catch (error) {
    if (error instanceof Denial && !(error instanceof FirmDenial)) return error;
    throw error;
  }
}

export function denyForm(word: string, why: string, instead: string): never {
  throw new FormDenial(word, why, instead);
}

/** For shell syntax whose effect the guard does not follow. */
export function denySyntax(what: string): never {
  deny(`The guard cannot judge ${what}`, "Write it as plain commands with literal, quoted arguments");
}
