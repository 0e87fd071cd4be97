import type { Deadline } from "../../deadline.ts";
import type { Picture } from "../../display.ts";
import type { LinuxWindow, Toplevel } from "../window_system.ts";
import type { Output } from "./compositor.ts";

/** One way that a compositor gives pictures. */
export interface Camera {
  readonly name: string;
  /** The windows that it can take a picture of, in the words that `doctor` prints. */
  readonly windows: "any window" | "the focused window" | "uncovered windows";
  readonly needsConsent?: boolean;
  output(output: Output, deadline: Deadline): Promise<Picture>;
  /** Absent, or undefined, where a window must be cut from its output's picture. */
  window?(window: LinuxWindow, deadline: Deadline): Promise<Picture | undefined>;
  /** Proves from pictures where a window is. */
  locate?(window: LinuxWindow, deadline: Deadline): Promise<Pick<Toplevel, "bounds" | "surface">>;
}
