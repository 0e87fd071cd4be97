import type { Deadline } from "../../deadline.ts";
import type { WindowChange } from "../../windows.ts";
import type { Toplevel } from "../window_system.ts";

/** One way that a compositor lets its windows be listed and changed. */
export interface ToplevelSource {
  readonly name: string;
  readonly changes: readonly WindowChange["kind"][];
  /** It lists a dialog as a window like any other. */
  readonly hidesDialogs?: boolean;
  /** Frontmost first, where that is known. */
  list(deadline: Deadline): Promise<Toplevel[]>;
  /** Throws a refusal when this window, as it is now, cannot take one of `changes`. */
  check?(id: string, change: WindowChange, deadline: Deadline): Promise<void>;
  change(id: string, change: WindowChange, deadline: Deadline): Promise<void>;
  watch(listener: () => void, deadline: Deadline): Promise<Disposable>;
}
