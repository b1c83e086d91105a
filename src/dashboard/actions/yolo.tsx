import { setYolo } from "../../yolo/set_yolo.ts";
import { Dialog } from "../components/dialog.tsx";
import { Notice } from "../components/panels.tsx";
import { type Action, confirmed, subtitleOf } from "./action.tsx";

export const YOLO_ON = yoloSwitch("on", "PABLO carries out each plan and pushes it, starting with one that is ready.");
export const YOLO_OFF = yoloSwitch("off", "A round that is under way stops before its push, and keeps its work.");

function yoloSwitch(mode: "on" | "off", explanation: string): Action {
  return confirmed(`yolo-${mode}`, {
    explain: () => explanation,
    async perform({ context, task }) {
      const { yolo_stopped: stop } = await setYolo(context, task, mode === "on");
      return (
        <Dialog title="Yolo" subtitle={subtitleOf(task)}>
          <Notice tone={stop ? "warn" : "good"}>
            <p>Yolo is {mode}.{stop && ` No round began: ${stop.reason}`}</p>
          </Notice>
        </Dialog>
      );
    },
  });
}
