import type { Deadline } from "../../deadline.ts";
import type { Input } from "../../input.ts";
import type { LinuxWindow } from "../window_system.ts";

/** What the shell and the notifications need from the rest of the back end. */
export interface ShellParts {
  /** The toplevels of kind `panel`, `desktop` and `notification`, each paired with its AT-SPI frame. */
  shellWindows(deadline: Deadline): Promise<LinuxWindow[]>;
  /** Every AT-SPI frame of this process, whether or not the window system lists it. */
  framesOf(pid: number, deadline: Deadline): Promise<LinuxWindow[]>;
  readonly input: Input;
}
