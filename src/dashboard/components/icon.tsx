import alert from "@primer/octicons/build/svg/alert-16.svg" with { type: "text" };
import check from "@primer/octicons/build/svg/check-16.svg" with { type: "text" };
import checkCircle from "@primer/octicons/build/svg/check-circle-16.svg" with { type: "text" };
import close from "@primer/octicons/build/svg/x-16.svg" with { type: "text" };
import comment from "@primer/octicons/build/svg/comment-discussion-16.svg" with { type: "text" };
import copy from "@primer/octicons/build/svg/copy-16.svg" with { type: "text" };
import desktop from "@primer/octicons/build/svg/device-desktop-16.svg" with { type: "text" };
import graph from "@primer/octicons/build/svg/graph-16.svg" with { type: "text" };
import history from "@primer/octicons/build/svg/history-16.svg" with { type: "text" };
import inbox from "@primer/octicons/build/svg/inbox-16.svg" with { type: "text" };
import info from "@primer/octicons/build/svg/info-16.svg" with { type: "text" };
import menu from "@primer/octicons/build/svg/kebab-horizontal-16.svg" with { type: "text" };
import moon from "@primer/octicons/build/svg/moon-16.svg" with { type: "text" };
import plus from "@primer/octicons/build/svg/plus-16.svg" with { type: "text" };
import skip from "@primer/octicons/build/svg/skip-16.svg" with { type: "text" };
import sun from "@primer/octicons/build/svg/sun-16.svg" with { type: "text" };
import swap from "@primer/octicons/build/svg/arrow-switch-16.svg" with { type: "text" };
import trash from "@primer/octicons/build/svg/trash-16.svg" with { type: "text" };
import diff from "@primer/octicons/build/svg/diff-16.svg" with { type: "text" };
import pause from "@primer/octicons/build/svg/clock-16.svg" with { type: "text" };
import play from "@primer/octicons/build/svg/play-16.svg" with { type: "text" };
import rerun from "@primer/octicons/build/svg/sync-16.svg" with { type: "text" };
import review from "@primer/octicons/build/svg/eye-16.svg" with { type: "text" };
import stop from "@primer/octicons/build/svg/stop-16.svg" with { type: "text" };
import sync from "@primer/octicons/build/svg/git-branch-16.svg" with { type: "text" };
import { raw } from "hono/html";
import type { FC } from "hono/jsx";

const ICONS = {
  alert,
  check,
  checkCircle,
  close,
  comment,
  copy,
  desktop,
  graph,
  history,
  inbox,
  info,
  menu,
  moon,
  plus,
  skip,
  sun,
  swap,
  trash,
  diff,
  pause,
  play,
  rerun,
  review,
  stop,
  sync,
};

export type IconName = keyof typeof ICONS;

export const Icon: FC<{ name: IconName }> = ({ name }) => (
  <span class="icon" aria-hidden="true">{raw(ICONS[name])}</span>
);
