import type { Deadline } from "../../deadline.ts";
import type { Display, Picture } from "../../display.ts";
import { DesktopError } from "../../errors.ts";
import { intersection, type Rect } from "../../geometry.ts";
import type { LinuxWindow } from "../window_system.ts";
import type { Camera } from "./camera.ts";
import type { Output } from "./compositor.ts";
import type { Offers } from "./offers.ts";
import { cutScreenArea, placed } from "./pictures.ts";
import { refusal } from "./refusal.ts";

async function cameraOf(offers: Offers, deadline: Deadline): Promise<Camera> {
  const camera = await offers.camera(deadline);
  if (camera) return camera;
  throw refusal("This compositor lets no program capture the screen", "no_capture_route");
}

async function captureOutput(offers: Offers, output: Output, deadline: Deadline): Promise<Picture> {
  return placed(await (await cameraOf(offers, deadline)).output(output, deadline), output.bounds);
}

/** Where the window is, provided that the screen shows it and nothing else there. */
async function uncoveredBounds(offers: Offers, window: LinuxWindow, deadline: Deadline): Promise<Rect> {
  const toplevels = await (await offers.windows(deadline))?.list(deadline) ?? [];
  const index = toplevels.findIndex(({ id }) => id === window.toplevel?.id);
  const { bounds, visible } = toplevels[index] ?? {};
  if (!bounds) {
    const suggestion = "Capture the whole display: agent-desktop screenshot --screen 0";
    throw refusal("This compositor does not tell where a window is", "window_origin_unknown", suggestion);
  }
  const covered = toplevels.slice(0, index).some((other) =>
    other.visible && other.ownerId !== window.toplevel!.id && other.outer && intersection(other.outer, bounds)
  );
  if (visible && !covered) return bounds;
  throw refusal(
    "This compositor gives a window's picture only while nothing covers or hides it",
    "window_covered",
    `Bring it to the front: agent-desktop --headed focus-window --window-id ${window.id}`,
  );
}

export function waylandDisplay(connect: (deadline: Deadline) => Promise<Offers>): Display {
  return {
    async monitors(deadline): ReturnType<Display["monitors"]> {
      const outputs = await (await connect(deadline)).compositor.outputs(deadline);
      return outputs.map(({ id, bounds, primary, scale }) => ({ id, bounds, primary, scale }));
    },

    async captureMonitor(monitor, deadline): Promise<Picture> {
      const offers = await connect(deadline);
      const output = (await offers.compositor.outputs(deadline)).find(({ id }) => id === monitor.id);
      if (!output) throw new DesktopError("ACTION_FAILED", `The display ${monitor.id} was disconnected`);
      return captureOutput(offers, output, deadline);
    },

    async captureWindow(window, deadline): Promise<Picture> {
      const offers = await connect(deadline);
      const own = await (await cameraOf(offers, deadline)).window?.(window, deadline);
      if (own) return own;
      const bounds = await uncoveredBounds(offers, window, deadline);
      const share = (output: Output): number => {
        const { width = 0, height = 0 } = intersection(output.bounds, bounds) ?? {};
        return width * height;
      };
      const [output] = (await offers.compositor.outputs(deadline)).sort((a, b) => share(b) - share(a));
      const picture = output && cutScreenArea(await captureOutput(offers, output, deadline), bounds);
      if (!picture) throw new DesktopError("ACTION_FAILED", "The window lies on no display");
      return picture;
    },
  };
}
