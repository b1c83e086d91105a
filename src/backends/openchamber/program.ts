export const PROGRAM = "openchamber";
