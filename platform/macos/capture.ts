import { join } from "node:path";
import type { Deadline } from "../deadline.ts";
import type { Monitor, Picture } from "../display.ts";
import { DesktopError } from "../errors.ts";
import { type Rect, screenPoint } from "../geometry.ts";
import { decodePicture } from "../png.ts";
import type { WindowInfo } from "../windows.ts";
import type { MacWindow } from "./desktop.ts";
import { runTool } from "./tools.ts";
import { requireGrant } from "./trust.ts";

/** CGWindowListCreateImage is obsolete and ScreenCaptureKit needs blocks, so Apple's own tool takes the picture. */
async function capture(what: readonly string[], area: Rect, deadline: Deadline): Promise<Picture> {
  requireGrant("screen_recording");
  const folder = await Deno.makeTempDir({ prefix: "agent-desktop-" });
  try {
    const path = join(folder, "capture.png");
    await runTool("screencapture", ["-x", "-t", "png", ...what, path], deadline);
    const picture = await decodePicture(await Deno.readFile(path));
    const { width, height } = picture;
    // A popover that sticks out of a window widens its picture, whose place is then unknown.
    const pixelsPerPoint = Math.max(1, Math.round(width / area.width));
    const fits = Math.hypot(width / pixelsPerPoint - area.width, height / pixelsPerPoint - area.height) <= 2;
    const frame = { space: "image", origin: screenPoint(area.x, area.y), scale: 1 / pixelsPerPoint } as const;
    return { ...picture, frame: fits ? frame : undefined };
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

export function captureMonitor({ bounds }: Monitor, deadline: Deadline): Promise<Picture> {
  return capture(
    [`-R${[bounds.x, bounds.y, bounds.width, bounds.height].map(Math.round).join(",")}`],
    bounds,
    deadline,
  );
}

export async function captureWindow(window: WindowInfo, deadline: Deadline): Promise<Picture> {
  const { number, bounds, minimized } = window as MacWindow;
  if (minimized || !bounds || number === undefined) {
    throw new DesktopError("ACTION_NOT_SUPPORTED", `The window ${window.id} has no picture of its own`, {
      suggestion: minimized ? `agent-desktop restore --window-id ${window.id}` : "agent-desktop screenshot",
    });
  }
  return await capture(["-o", `-l${number}`], bounds, deadline);
}
