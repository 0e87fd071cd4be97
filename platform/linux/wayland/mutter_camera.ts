import type { Deadline } from "../../deadline.ts";
import type { Picture } from "../../display.ts";
import { toScreen } from "../../geometry.ts";
import type { LinuxWindow, Toplevel } from "../window_system.ts";
import type { Camera } from "./cameras.ts";
import type { Compositor } from "./compositor.ts";
import { opaqueArea, placesOf } from "./locate.ts";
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
  const places = await Promise.all((await compositor.outputs(deadline)).map(async ({ id, bounds }) => {
    const screen = placed(await recordMonitor(id, deadline), bounds);
    return placesOf(picture, screen).map(({ x, y }): Place => ({
      surface: toScreen(imageRect(x, y, picture.width, picture.height), screen.frame!),
      bounds: toScreen({ ...opaque, x: x + opaque.x, y: y + opaque.y }, screen.frame!),
    }));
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
