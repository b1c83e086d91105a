export { startJira } from "./tracker_stand_ins/acli.ts";
export { startLinear } from "./tracker_stand_ins/linear.ts";
