/** Monitors and screenshots. */
import type { Deadline } from "../deadline.ts";
import type { Display, Monitor, Picture } from "../display.ts";
import { DesktopError } from "../errors.ts";
import { intersection, type Rect, screenPoint, screenRect } from "../geometry.ts";
import type { WindowInfo } from "../windows.ts";
import * as win from "./bindings/constants.ts";
import { gdi32, shcore, user32 } from "./bindings/libraries.ts";
import { allocate, readOut } from "./bindings/memory.ts";
import { MONITORINFOEXW } from "./bindings/structs.ts";
import { Canvas } from "./canvas.ts";
import { collect, type Hwnd, inUnitsOf, isShown, outerBounds, rootOf, topLevelWindows, visibleBounds } from "./hwnd.ts";
import { requireAnswer } from "./messages.ts";
import { WindowsOverlay } from "./overlay.ts";
import { owned } from "./security.ts";
import { kindOf, liveHwnd } from "./windows.ts";

function describeMonitor(handle: bigint): Monitor[] {
  const info = MONITORINFOEXW.query((out) => user32().GetMonitorInfoW(handle, out));
  if (!info) return [];
  const [x, y] = [info["rcMonitor.left"], info["rcMonitor.top"]];
  const dpi = Number(readOut((out) => shcore().GetDpiForMonitor(handle, win.MDT_EFFECTIVE_DPI, out, allocate(4))));
  return [{
    id: info.szDevice.replace(/^\W+/, ""),
    bounds: screenRect(x, y, info["rcMonitor.right"] - x, info["rcMonitor.bottom"] - y),
    primary: (info.dwFlags & win.MONITORINFOF_PRIMARY) !== 0,
    scale: dpi / win.USER_DEFAULT_SCREEN_DPI || 1,
  }];
}

function monitors(): Monitor[] {
  return collect((callback) => user32().EnumDisplayMonitors(0n, null, callback, 0n)).flatMap(describeMonitor)
    .sort((a, b) => Number(b.primary) - Number(a.primary));
}

function pictureOf(canvas: Canvas, { x, y }: Rect, scale: number): Picture {
  const { width, height, pixels } = canvas;
  return {
    width,
    height,
    order: "bgra",
    pixels: new Uint8Array(pixels),
    frame: { space: "image", origin: screenPoint(x, y), scale },
  };
}

async function copyScreen(area: Rect): Promise<Picture> {
  using canvas = new Canvas(area.width, area.height);
  using screen = owned(user32().GetDC(0n), (dc) => user32().ReleaseDC(0n, dc));
  const operation = win.SRCCOPY | win.CAPTUREBLT;
  if (
    screen && await gdi32().BitBlt(canvas.dc, 0, 0, area.width, area.height, screen.handle, area.x, area.y, operation)
  ) return pictureOf(canvas, area, 1);
  throw new DesktopError("PERM_DENIED", "The screen cannot be captured: it is locked, or this session has none", {
    suggestion: "agent-desktop doctor",
  });
}

/** The window as its app draws it, covered or not. Undefined when nothing was drawn, which can pass for success. */
async function printWindow(hwnd: Hwnd, visible: Rect): Promise<Picture | undefined> {
  const [outer, own] = [outerBounds(hwnd), inUnitsOf(hwnd, () => outerBounds(hwnd))];
  if (!outer || !own) return undefined;
  using whole = new Canvas(own.width, own.height);
  if (!await user32().PrintWindow(hwnd, whole.dc, win.PW_RENDERFULLCONTENT)) return undefined;
  const scale = outer.width / own.width;
  const units = (pixels: number): number => Math.round(pixels / scale);
  using cropped = new Canvas(units(visible.width), units(visible.height));
  await gdi32().BitBlt(
    cropped.dc,
    0,
    0,
    cropped.width,
    cropped.height,
    whole.dc,
    units(visible.x - outer.x),
    units(visible.y - outer.y),
    win.SRCCOPY,
  );
  const picture = pictureOf(cropped, visible, scale);
  const colours = new Uint32Array(picture.pixels.buffer);
  return colours.some((colour) => colour !== colours[0]) ? picture : undefined;
}

function isCovered(hwnd: Hwnd, area: Rect): boolean {
  const stack = topLevelWindows();
  return stack.slice(0, Math.max(0, stack.indexOf(rootOf(hwnd)))).some((above) =>
    isShown(above) && kindOf(above) && intersection(visibleBounds(above) ?? area, area)
  );
}

export class WindowsDisplay implements Display {
  readonly overlay = new WindowsOverlay(monitors);

  monitors(): Promise<Monitor[]> {
    return Promise.try(monitors);
  }

  captureMonitor({ bounds }: Monitor, deadline: Deadline): Promise<Picture> {
    return deadline.race(this.overlay.hiddenFor(() => copyScreen(bounds)), "capturing the screen");
  }

  async captureWindow(window: WindowInfo, deadline: Deadline): Promise<Picture> {
    const hwnd = liveHwnd(window);
    const area = user32().IsIconic(hwnd) ? undefined : visibleBounds(hwnd);
    if (!area) {
      throw new DesktopError("ACTION_FAILED", "A minimized window has no picture", {
        suggestion: `agent-desktop restore --window-id ${window.id}`,
      });
    }
    if (window.accessible) {
      await requireAnswer(hwnd, deadline);
      const printed = await deadline.race(printWindow(hwnd, area), "capturing the window");
      if (printed) return printed;
    }
    if (isShown(hwnd) && !isCovered(hwnd, area)) {
      return await deadline.race(this.overlay.hiddenFor(() => copyScreen(area)), "capturing the window");
    }
    throw new DesktopError("ACTION_FAILED", "The window is covered, and its app does not draw it on request", {
      suggestion: `agent-desktop --headed focus-window --window-id ${window.id}`,
    });
  }
}
