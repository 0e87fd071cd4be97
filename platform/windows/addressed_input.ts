/** Input as messages posted to one window, which needs neither the pointer nor the focus. */
import type { Deadline } from "../deadline.ts";
import { contains, type Point } from "../geometry.ts";
import type { Button, Combo, Gesture, WindowInput } from "../input.ts";
import { withNewlines } from "../shared/nodes.ts";
import * as win from "./bindings/constants.ts";
import { user32 } from "./bindings/libraries.ts";
import { allocate, MAKELPARAM, pointValue } from "./bindings/memory.ts";
import { hasStyle, type Hwnd, inUnitsOf, isEnabled, outerBounds, pointFor } from "./hwnd.ts";
import { isExtended, scanCode, virtualKeys } from "./keys.ts";
import { attachInput, drain, post, requireAnswer } from "./messages.ts";
import { quirksOf } from "./quirks.ts";
import { controlKind } from "./win32/control_kinds.ts";
import { keyTarget, noteWorkIn } from "./win32/key_target.ts";
import { reachableHwnd } from "./windows.ts";

type Step = (deadline: Deadline) => void | Promise<void>;

const BUTTONS: Record<Button, { down: number; again: number; up: number; flag: number }> = {
  left: { down: win.WM_LBUTTONDOWN, again: win.WM_LBUTTONDBLCLK, up: win.WM_LBUTTONUP, flag: win.MK_LBUTTON },
  right: { down: win.WM_RBUTTONDOWN, again: win.WM_RBUTTONDBLCLK, up: win.WM_RBUTTONUP, flag: win.MK_RBUTTON },
  middle: { down: win.WM_MBUTTONDOWN, again: win.WM_MBUTTONDBLCLK, up: win.WM_MBUTTONUP, flag: win.MK_MBUTTON },
};
/** A thread's queue holds 10,000 posted messages. */
const CHARACTERS_PER_RUN = 1000;
const KEY_IS_DOWN = 0x80;
/** How long modifiers stay down after the app has answered, in case it has yet to take the key itself. */
const LINGER_MS = 30;

/** The innermost control at the point, whatever covers the window. */
function controlAt(hwnd: Hwnd, at: Point): Hwnd {
  const point = pointValue(pointFor(hwnd, at, "client"));
  const skipped = win.CWP_SKIPINVISIBLE | win.CWP_SKIPTRANSPARENT;
  const child = inUnitsOf(hwnd, () => user32().ChildWindowFromPointEx(hwnd, point, skipped));
  const bounds = child === 0n || child === hwnd ? undefined : outerBounds(child);
  return bounds && contains(bounds, at) ? controlAt(child, at) : hwnd;
}

function pointerStep(hwnd: Hwnd, gesture: Extract<Gesture, { at: Point }>): Step | undefined {
  if (gesture.kind !== "move" && gesture.modifiers.length > 0) return undefined;
  const { x, y } = pointFor(hwnd, gesture.at, gesture.kind === "wheel" ? "screen" : "client");
  // The title bar and the menu bar follow the real pointer.
  if (gesture.kind !== "wheel" && (x < 0 || y < 0)) return undefined;
  const place = MAKELPARAM(x, y);
  const postAll = (): void => {
    if (gesture.kind === "wheel") {
      for (const [message, notches] of [[win.WM_MOUSEWHEEL, gesture.dy], [win.WM_MOUSEHWHEEL, gesture.dx]] as const) {
        for (let notch = 0; notch < Math.abs(notches); notch++) {
          post(hwnd, message, MAKELPARAM(0, Math.sign(notches) * win.WHEEL_DELTA), place);
        }
      }
      return;
    }
    post(hwnd, win.WM_MOUSEMOVE, 0, place);
    if (gesture.kind === "move") return;
    const { down, again, up, flag } = BUTTONS[gesture.button];
    const wantsDoubles = (user32().GetClassLongW(hwnd, win.GCL_STYLE) & win.CS_DBLCLKS) !== 0;
    noteWorkIn(hwnd);
    for (let click = 0; click < gesture.count; click++) {
      post(hwnd, wantsDoubles && click % 2 === 1 ? again : down, flag, place);
      post(hwnd, up, 0, place);
    }
  };
  // Windows rescales a mouse message's place from the sender's units to the window's, and ours is in those already.
  return () => inUnitsOf(hwnd, postAll);
}

function textStep(hwnd: Hwnd, text: string): Step | undefined {
  // Anywhere else a line break could submit.
  if (text.includes("\n") && !(controlKind(hwnd) === "edit" && hasStyle(hwnd, win.ES_MULTILINE))) return undefined;
  const units = text.replaceAll("\n", "\r");
  return async (deadline) => {
    for (let index = 0; index < units.length; index++) {
      if (index % CHARACTERS_PER_RUN === CHARACTERS_PER_RUN - 1) await drain(hwnd, deadline);
      deadline.throwIfExpired("typing");
      post(hwnd, win.WM_CHAR, units.charCodeAt(index), 1);
    }
  };
}

function markDown(keys: readonly number[], down: boolean): void {
  const state = allocate(256);
  user32().GetKeyboardState(state);
  for (const key of keys) state[key] = down ? state[key]! | KEY_IS_DOWN : state[key]! & ~KEY_IS_DOWN;
  user32().SetKeyboardState(state);
}

function keysStep(hwnd: Hwnd, combo: Combo): Step | undefined {
  const modifiers = virtualKeys(combo, hwnd);
  const key = modifiers.pop()!;
  // The Windows key belongs to the shell, and Alt opens a menu that takes the real keyboard.
  if ([...modifiers, key].some((code) => code === win.VK_LWIN || code === win.VK_MENU)) return undefined;
  const flags = scanCode(key) | (isExtended(key) ? win.KF_EXTENDED : 0);
  const press = (): void => post(hwnd, win.WM_KEYDOWN, key, MAKELPARAM(1, flags));
  // The key may have closed its window.
  const release = (): unknown =>
    user32().PostMessageW(hwnd, win.WM_KEYUP, BigInt(key), MAKELPARAM(1, flags | win.KF_REPEAT | win.KF_UP));
  if (modifiers.length === 0) return () => void (press(), release());
  // Apps read modifiers from their thread's keyboard state, which no message changes.
  return async (deadline) => {
    using _input = attachInput(hwnd);
    markDown(modifiers, true);
    try {
      press();
      release();
      await drain(hwnd, deadline);
      await deadline.sleep(LINGER_MS);
    } finally {
      markDown(modifiers, false);
    }
  };
}

function stepFor(
  window: Hwnd,
  gesture: Gesture,
  clicked: Hwnd | undefined,
): { target: Hwnd; step: Step | undefined } | undefined {
  if (gesture.kind === "drag") return undefined;
  const typedIn = (): Hwnd | undefined =>
    clicked ?? keyTarget(window) ?? (gesture.kind === "keys" ? window : undefined);
  const target = "at" in gesture ? controlAt(window, gesture.at) : typedIn();
  // A posted message would get past a modal dialog, and another toolkit may be embedded in the window.
  if (target === undefined || !isEnabled(target) || !quirksOf(target).honours.has(gesture.kind)) return undefined;
  if (gesture.kind === "text") return { target, step: textStep(target, withNewlines(gesture.text)) };
  return { target, step: gesture.kind === "keys" ? keysStep(target, gesture.combo) : pointerStep(target, gesture) };
}

export const addressedInput: WindowInput = {
  async plan(window, gestures, deadline) {
    const hwnd = reachableHwnd(window);
    await requireAnswer(hwnd, deadline);
    const steps: Step[] = [];
    let clicked: Hwnd | undefined;
    for (const gesture of gestures) {
      const found = stepFor(hwnd, gesture, clicked);
      if (!found?.step) return undefined;
      if (gesture.kind === "click") clicked = found.target;
      steps.push(found.step);
    }
    return {
      label: "win32.PostMessage",
      async deliver(deadline): Promise<void> {
        for (const step of steps) {
          await step(deadline);
          await drain(hwnd, deadline);
        }
      },
    };
  },
};
