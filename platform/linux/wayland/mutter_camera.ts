import type { Deadline } from "../../deadline.ts";
import type { Picture } from "../../display.ts";
import { screenPoint, toScreen } from "../../geometry.ts";
import type { LinuxWindow, Toplevel } from "../window_system.ts";
import type { Camera } from "./camera.ts";
import type { Compositor } from "./compositor.ts";
import { opaqueArea, placeOf } from "./locate.ts";
import { recordFocusedWindow, recordMonitor } from "./mutter.ts";
import { cut, imageRect, placed } from "./pictures.ts";
import { refusal } from "./refusal.ts";

type Place = Required<Pick<Toplevel, "bounds" | "surface">>;

async function recordWindow(window: LinuxWindow, deadline: Deadline): Promise<Picture> {
  if (window.focused) return await recordFocusedWindow(deadline);
  throw refusal(
    "GNOME shows only the focused window's picture and place",
    "window_not_focused",
    "Bring it to the front with: agent-desktop --headed focus-window --app APP",
  );
}

/** Where the screen shows this picture of a window, if in exactly one place. */
async function find(picture: Picture, compositor: Compositor, deadline: Deadline): Promise<Place | undefined> {
  const opaque = opaqueArea(picture);
  if (!opaque) return undefined;
  const places = await Promise.all((await compositor.outputs(deadline)).map(async ({ id, bounds, scale }) => {
    const screen = placed(await recordMonitor(id, deadline), bounds);
    // An app draws at the display's scale, at the next whole one, or at none.
    for (const ratio of new Set([1, scale / Math.ceil(scale), scale])) {
      const origin = placeOf(picture, screen, ratio);
      if (!origin) continue;
      const { x, y } = toScreen(imageRect(origin.x, origin.y, 0, 0), screen.frame!);
      const frame = { space: "image", origin: screenPoint(x, y), scale: screen.frame!.scale * ratio } as const;
      return [{
        surface: toScreen(imageRect(0, 0, picture.width, picture.height), frame),
        bounds: toScreen(opaque, frame),
      }];
    }
    return [];
  }));
  return places.flat().length === 1 ? places.flat()[0] : undefined;
}

/** Mutter tells no window's position, so it is proven by finding the window's own picture on the screen. */
async function locateWindow(window: LinuxWindow, compositor: Compositor, deadline: Deadline): Promise<Place> {
  const place = await find(await recordWindow(window, deadline), compositor, deadline);
  if (place) return place;
  throw refusal(
    "The window's place on the screen could not be proven: it is covered, moving, blank or has a twin",
    "window_not_found_on_screen",
    "Leave out --headed to use the accessibility action, or find the point in: agent-desktop screenshot --screen 0",
  );
}

export function mutterCamera(compositor: Compositor): Camera {
  return {
    name: "mutter-screen-cast",
    windows: "the focused window",
    output: ({ id }, deadline) => recordMonitor(id, deadline),
    locate: (window, deadline) => locateWindow(window, compositor, deadline),
    async window(window, deadline): Promise<Picture> {
      const whole = await recordWindow(window, deadline);
      const picture = cut(whole, opaqueArea(whole));
      const place = await find(whole, compositor, deadline);
      return place ? placed(picture, place.bounds) : picture;
    },
  };
}
