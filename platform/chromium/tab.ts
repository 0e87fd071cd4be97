import type { Deadline } from "../deadline.ts";
import { elementGone } from "../errors.ts";
import { type Frame, screenPoint } from "../geometry.ts";
import type { Handle, UiNode } from "../node.ts";
import type { WindowInfo } from "../windows.ts";
import type { Instance } from "./instance.ts";
import type { Page } from "./page.ts";
import type { Owner } from "./world.ts";

export interface TabWindow extends WindowInfo {
  instance: Instance;
  targetId: string;
  url: string;
  /** The OS's window that shows it. A headless browser has none. */
  host?: WindowInfo;
  /** It may be the tab that its window has in front. */
  inFront: boolean;
  units: "pixels" | "points";
}

/** With no `element`, it is the tab itself or a part of a script's dialog. */
export interface PageHandle extends Handle {
  element?: Owner;
}

export function isTabWindow(window: WindowInfo): window is TabWindow {
  return "targetId" in window;
}

export function elementOf({ handle }: Pick<UiNode, "handle">): NonNullable<PageHandle["element"]> {
  const { element } = handle as PageHandle;
  if (!element) throw elementGone("it is not part of a page");
  return element;
}

/** Whether a mouse press in it would take the focus from the person: see `cover.ts`. */
export function pressTakesFocus(window: WindowInfo): boolean {
  const { inFront, focused, instance } = window as TabWindow;
  return inFront && !focused && !instance.identity.headless;
}

export async function pageOf(window: WindowInfo, deadline: Deadline): Promise<Page> {
  const { instance, targetId } = window as TabWindow;
  const page = await instance.page(targetId, deadline);
  page.keepDrawing();
  return page;
}

/** The most that a window's border, and its tab strip and toolbars, can take up. In CSS pixels. */
const [MAX_BORDER, MAX_TOOLBARS] = [24, 260];

/**
 * Where the page's CSS pixels lie on the screen. The protocol does not say, but a page fills the bottom of its window
 * between equal borders. Undefined when the sizes show otherwise, as with a side panel.
 */
export async function viewportFrame(window: WindowInfo, deadline: Deadline): Promise<Frame<"window"> | undefined> {
  const { bounds, host, units } = window as TabWindow;
  if (!bounds) return undefined;
  if (!host) return { space: "window", origin: screenPoint(bounds.x, bounds.y), scale: 1 };
  const page = await pageOf(window, deadline);
  const { width, height, pixelRatio } = await (await page.world(deadline)).call(deadline, "viewport");
  const scale = units === "pixels" ? pixelRatio : (await visualViewport(page, deadline)).zoom ?? 1;
  const border = (bounds.width - width * scale) / 2;
  const toolbars = bounds.height - height * scale - border;
  if (border < -scale || border > MAX_BORDER * scale || toolbars > MAX_TOOLBARS * Math.max(scale, 1)) return undefined;
  return { space: "window", origin: screenPoint(bounds.x + border, bounds.y + Math.max(toolbars, 0)), scale };
}

async function visualViewport(page: Page, deadline: Deadline): Promise<{ zoom?: number }> {
  const metrics = await page.send<{ cssVisualViewport: { zoom?: number } }>("Page.getLayoutMetrics", {}, deadline);
  return metrics.cssVisualViewport;
}
