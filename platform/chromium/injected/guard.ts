import type { Dom } from "./dom.ts";
import type { Guarded } from "./types.ts";

export interface Guard {
  /**
   * Until `unguard`, swallows a click that would land on anything else, as when the page moves under the pointer. It
   * can also hold back a link that would open a new tab.
   */
  guard(id: number, holdsLinks: boolean): void;
  unguard(): Guarded;
}

export function createGuard(dom: Dom): Guard {
  let stop = new AbortController();
  let outcome: Guarded = {};

  function holdLink(event: Event): void {
    const link = event.composedPath().find((part) => part instanceof HTMLAnchorElement);
    const opensTab = link?.target === "_blank" && /^https?:$/.test(link.protocol) && !link.hasAttribute("download");
    // The browser knows best what a frame or a sandbox may open, and how to link the two tabs.
    if (!opensTab || event.defaultPrevented || link.relList.contains("opener") || self !== top || origin === "null") {
      return;
    }
    event.preventDefault();
    outcome.link = { url: link.href, referrer: link.origin === origin ? location.href : undefined };
  }

  return {
    guard(id, holdsLinks) {
      const element = dom.elementOf(id);
      stop.abort();
      [stop, outcome] = [new AbortController(), {}];
      // The limit frees the page for the person should the daemon never come back to unguard it.
      const signal = AbortSignal.any([stop.signal, AbortSignal.timeout(5000)]);
      for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "contextmenu"]) {
        addEventListener(type, (event) => {
          const { clientX, clientY, isTrusted, pointerType } = event as PointerEvent;
          const byKey = pointerType === "";
          if (!isTrusted || byKey || !(outcome.missed ??= !dom.passesTo(element, dom.at(clientX, clientY)))) return;
          event.preventDefault();
          event.stopImmediatePropagation();
        }, { capture: true, signal });
      }
      if (holdsLinks) addEventListener("click", holdLink, { signal });
    },
    unguard() {
      stop.abort();
      return outcome;
    },
  };
}
