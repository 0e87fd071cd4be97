/** Chromium's pages: in a browser, an Electron app, or a WebView2 inside any other. Each has a child window. */
import type { Deadline } from "../deadline.ts";
import { ignoring } from "../errors.ts";
import * as win from "./bindings/constants.ts";
import { user32 } from "./bindings/libraries.ts";
import { classOf, descendantsOf, type Hwnd } from "./hwnd.ts";
import { send } from "./messages.ts";
import { describeByMsaa } from "./win32/msaa.ts";

/** The object id that Chromium probes for screen readers with. */
const SCREEN_READER_PROBE = 1;

const woken = new Set<Hwnd>();

export function pagesIn(hwnd: Hwnd): Hwnd[] {
  return descendantsOf(hwnd).filter((child) =>
    classOf(child) === "Chrome_RenderWidgetHostHWND" && user32().IsWindowVisible(child)
  );
}

/** Makes Chromium build the pages' trees. True if one was asked for the first time, and so is still being built. */
export async function wake(pages: readonly Hwnd[], deadline: Deadline): Promise<boolean> {
  for (const page of woken) if (!user32().IsWindow(page)) woken.delete(page);
  const asleep = pages.filter((page) => !woken.has(page));
  for (const page of asleep) {
    await send(page, win.WM_GETOBJECT, 0, SCREEN_READER_PROBE, deadline).catch(ignoring("STALE_REF"));
    await describeByMsaa(page);
    woken.add(page);
  }
  return asleep.length > 0;
}
