export const PROGRAM = "openchamber";

export const NEEDS_MODEL = "no model is set, and OpenChamber would send your code to a hosted model of its own choice";
