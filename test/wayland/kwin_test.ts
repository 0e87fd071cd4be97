import { conformance } from "../conformance/mod.ts";
import { abilities } from "./abilities.ts";
import { stageOn } from "./rig.ts";

// KWin's wheel has no notches, and the GTK fixture's pad listens for nothing else.
conformance({ name: "kwin", start: () => stageOn("kwin", "qt6") });
abilities("kwin", { "keys outside the layout": "key_not_in_layout" });
