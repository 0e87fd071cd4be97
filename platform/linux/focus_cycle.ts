import { Deadline } from "../deadline.ts";
import { DesktopError } from "../errors.ts";
import type { Combo, Input } from "../input.ts";
import type { Plan } from "../plan.ts";
import type { WindowInfo, Windows } from "../windows.ts";

/** GNOME's "switch windows directly". Each Escape while alt is held goes one window further back. */
const ALT: Combo = { modifiers: [], key: "alt" };
const ESCAPE: Combo = { modifiers: [], key: "escape" };
const SWITCH_MS = 700;
const POLL_MS = 25;

/** Where the compositor lets no program focus a window, does what the person would, until the window says it has it. */
export async function planFocusCycle(
  window: WindowInfo,
  windows: Windows,
  input: Input,
  deadline: Deadline,
): Promise<Plan> {
  const escape = await input.plan([{ kind: "keys", combo: ESCAPE }], deadline);
  const alt = async (direction: "down" | "up", deadline: Deadline): Promise<void> =>
    (await input.planHold({ kind: "keys", combo: ALT }, direction, deadline)).deliver(deadline);
  return {
    label: `${escape.label} alt+escape`,
    takesFocus: true,
    async deliver(deadline): Promise<void> {
      // Windows of apps without a tree take a turn too.
      const turns = (await windows.list({}, deadline)).length + 2;
      let focused = await windows.focusedId(deadline);
      for (let depth = 1; depth <= turns && focused !== window.id; depth++) {
        await alt("down", deadline);
        try {
          for (let press = 0; press < depth; press++) await escape.deliver(deadline);
        } finally {
          await alt("up", Deadline.after(SWITCH_MS));
        }
        const [before, limit] = [focused, deadline.within(SWITCH_MS)];
        while ((focused === before || focused === undefined) && !limit.expired) {
          await limit.sleep(POLL_MS);
          focused = await windows.focusedId(deadline);
        }
      }
      if (focused === window.id) return;
      throw new DesktopError("ACTION_FAILED", "Switching windows did not reach it; it may be on another workspace", {
        suggestion: "Ask the person to bring it to the front, or leave out --headed to act on it where it is",
        details: { kind: "focus_verification", cause: "wayland_session" },
      });
    },
  };
}

/** Closes a window with the person's shortcut, which is sent only once that window has the focus. */
export async function planCloseByKeys(
  window: WindowInfo,
  windows: Windows,
  input: Input,
  deadline: Deadline,
): Promise<Plan> {
  const focus = await planFocusCycle(window, windows, input, deadline);
  const close = await input.plan([{ kind: "keys", combo: { modifiers: ["alt"], key: "f4" } }], deadline);
  return {
    label: `${close.label} alt+f4`,
    takesFocus: true,
    deliver: (deadline) => focus.deliver(deadline).then(() => close.deliver(deadline)),
  };
}
