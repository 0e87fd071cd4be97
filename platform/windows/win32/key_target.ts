/**
 * Which control addressed keys go to. A window in the background has no focused control, and giving it one would bring
 * it to the front, so the control that was last worked in stands in.
 */
import { user32 } from "../bindings/libraries.ts";
import { descendantsOf, focusOf, type Hwnd, isEnabled, isShown, rootOf } from "../hwnd.ts";
import { controlKind } from "./control_kinds.ts";

const lastUsed = new Map<Hwnd, { control: Hwnd; focusThen: Hwnd }>();

export function noteWorkIn(control: Hwnd): void {
  for (const window of lastUsed.keys()) if (!user32().IsWindow(window)) lastUsed.delete(window);
  lastUsed.set(rootOf(control), { control, focusThen: focusOf(control) });
}

/** Undefined when it cannot be told. */
export function keyTarget(window: Hwnd): Hwnd | undefined {
  const [focus, last] = [focusOf(window), lastUsed.get(window)];
  if (last && (focus === 0n || focus === last.focusThen) && rootOf(last.control) === window) return last.control;
  if (focus !== 0n && rootOf(focus) === window) return focus;
  const fields = descendantsOf(window).filter((hwnd) =>
    controlKind(hwnd) === "edit" && isShown(hwnd) && isEnabled(hwnd)
  );
  return fields.length === 1 ? fields[0] : undefined;
}
