import type { UiNode } from "../node.ts";
import type { Plan } from "../plan.ts";
import type { Session } from "./ax/session.ts";
import type { Element } from "./ax/values.ts";
import type { MacWindow } from "./desktop.ts";

/** An element that a change is being planned for. `session` and `element` end when the planning does. */
export interface Target {
  session: Session;
  window: MacWindow;
  node: UiNode;
  element: Element;
  /** `deliver` gets the same element in a new session. */
  plan(label: string, deliver: (session: Session, element: Element) => Promise<void>, takesFocus?: boolean): Plan;
}

/** Keys and menu commands go to the app's key window, whichever window they were meant for. */
export async function isKeyWindow(session: Session, window: MacWindow): Promise<boolean> {
  if (window.kind === "menu" || window.kind === "menubar") return true;
  const [[key], root] = [
    await session.follow(session.application(window.pid), "AXFocusedWindow"),
    await window.root(session),
  ];
  if (!key || key.equals(root)) return key !== undefined;
  // A sheet is the key window in its parent's place.
  return root.equals((await session.follow(key, "AXParent"))[0]);
}
