import { ignoring } from "../errors.ts";
import type { Session } from "./ax/session.ts";
import type { Element } from "./ax/values.ts";
import { cf } from "./bindings/core_foundation.ts";
import { sameRect, type ServerWindow } from "./window_server.ts";

/** AXWindows has those on the present Space. The other two also lead to one on another, or in full screen. */
const LEADS_TO_WINDOWS = ["AXWindows", "AXMainWindow", "AXFocusedWindow"];
const WINDOW_ATTRIBUTES = ["AXRole", "AXSubrole", "AXTitle", "AXModal", "AXMinimized", "AXPosition", "AXSize"];

/** What its app last said about a window. */
export interface KnownWindow {
  pid: number;
  element: Element;
  title: string;
  dialog: boolean;
  modal: boolean;
  minimized: boolean;
}

/** Ties the window server's numbers to accessibility elements, and remembers them for when an app is frozen. */
export class AppWindows {
  readonly #known = new Map<number, KnownWindow>();
  readonly #withheld = new Set<number>();

  /** The app last answered with itself in place of its windows. */
  areWithheld(pid: number): boolean {
    return this.#withheld.has(pid);
  }

  hasAny(pid: number): boolean {
    return [...this.#known.values()].some((known) => known.pid === pid);
  }

  get(number: number): KnownWindow | undefined {
    return this.#known.get(number);
  }

  /** Asks the app. `own` are its windows in the window server. */
  async refresh(session: Session, pid: number, own: readonly ServerWindow[]): Promise<void> {
    const app = session.application(pid);
    const answer = await session.get(app, LEADS_TO_WINDOWS);
    const listed = LEADS_TO_WINDOWS.flatMap((name) => answer.elements(name))
      .filter((element, index, all) => all.findIndex((other) => other.equals(element)) === index);
    if (listed.some((element) => element.equals(app))) return void this.#withheld.add(pid);
    this.#withheld.delete(pid);
    const numberOf = (element: Element): number | undefined =>
      [...this.#known].find(([, known]) => known.element.equals(element))?.[0];
    for (const [number, known] of this.#known) {
      if (known.pid === pid && !listed.some((element) => element.equals(known.element))) this.#forget(number);
    }
    await Promise.all(listed.map(async (element) => {
      const facts = await session.get(element, WINDOW_ATTRIBUTES).catch(ignoring("STALE_REF"));
      // The Finder lists the desktop among its windows.
      if (facts?.string("AXRole") !== "AXWindow") return;
      const number = numberOf(element) ?? await session.windowNumber(element).catch(ignoring("STALE_REF")) ??
        own.find((window) => !this.#known.has(window.number) && sameRect(window.bounds, facts.bounds))?.number;
      if (number === undefined) return;
      const [modal, minimized] = [facts.flag("AXModal") ?? false, facts.flag("AXMinimized") ?? false];
      // A minimized window calls itself a dialog.
      const dialog = modal || (!minimized && ["AXDialog", "AXSystemDialog"].includes(facts.string("AXSubrole") ?? ""));
      cf().CFRetain(element.ref);
      this.#forget(number);
      this.#known.set(number, { pid, element, title: facts.string("AXTitle") ?? "", dialog, modal, minimized });
    }));
  }

  /** Forgets all but these. */
  keep(numbers: ReadonlySet<number>): void {
    for (const number of this.#known.keys()) if (!numbers.has(number)) this.#forget(number);
  }

  #forget(number: number): void {
    const known = this.#known.get(number);
    if (known) cf().CFRelease(known.element.ref);
    this.#known.delete(number);
  }
}
