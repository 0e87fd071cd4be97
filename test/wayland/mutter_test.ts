import { conformance } from "../conformance/mod.ts";
import { abilities } from "./abilities.ts";
import { stageOn } from "./rig.ts";

const NO_CONTROL = "refused";

conformance({
  name: "mutter",
  start: () => stageOn("mutter", "gtk3"),
  lacks: { "move-window": NO_CONTROL, "resize-window": NO_CONTROL, "minimize and restore": NO_CONTROL },
});
abilities("mutter", {
  "covered window screenshot": "window_not_focused",
  "maximize": "no_window_control",
  "close a window": "no_window_control",
});
