import type { Deadline } from "../../deadline.ts";
import type { Display, Monitor, Picture } from "../../display.ts";
import { DesktopError } from "../../errors.ts";
import { intersection, type Rect, screenPoint, screenRect } from "../../geometry.ts";
import { FreePixmap, GetImage } from "./bindings/drawing.ts";
import {
  CompositeNameWindowPixmap,
  CompositeRedirectWindow,
  CompositeUnredirectWindow,
  RRGetMonitors,
  XResQueryClientIds,
} from "./bindings/extensions.ts";
import type { Box } from "./bindings/wire.ts";
import {
  GetAtomName,
  GetGeometry,
  GetSelectionOwner,
  GetWindowAttributes,
  InternAtom,
  None,
  QueryTree,
} from "./bindings/xproto.ts";
import type { Connection } from "./connection.ts";
import { createOverlay, decorationsOf } from "./overlay.ts";
import { appCaughtUp } from "./ping.ts";
import { Repaint } from "./repaint.ts";
import type { Server } from "./server.ts";
import type { XToplevel } from "./toplevel.ts";
import { frameOf, windowListOf } from "./window_list.ts";
import { windowNumber } from "./windows.ts";

const REPAINT_MS = 2000;

export function createDisplay(server: Server): Display {
  return {
    monitors: (deadline) => server.use(deadline, "listing the displays", monitors),
    captureMonitor: ({ bounds }, deadline) =>
      server.use(deadline, "capturing the display", async (x) => {
        using _hidden = await decorationsOf(x).hide(deadline);
        return await picture(x, x.root, bounds, bounds);
      }),
    captureWindow: (info, deadline) =>
      server.use(
        deadline,
        "capturing the window",
        async (x) => captureWindow(x, await windowListOf(x).get(windowNumber(info)), deadline),
      ),
    overlay: createOverlay(server),
  };
}

/** The pointer and pictures both count in pixels, so the scale is 1 however large apps draw themselves. */
async function monitors(x: Connection): Promise<Monitor[]> {
  const [outputs = [], screen] = await Promise.all([x.ask(RRGetMonitors(x.root)), x.send(GetGeometry(x.root))]);
  if (outputs.length === 0) return [{ id: "screen", bounds: rectOf(screen), primary: true, scale: 1 }];
  outputs.sort((a, b) => Number(b.primary) - Number(a.primary));
  return Promise.all(outputs.map(async (output, index) => ({
    id: await x.send(GetAtomName(output.name)),
    bounds: intersection(rectOf(output), rectOf(screen)) ?? rectOf(output),
    primary: index === 0,
    scale: 1,
  })));
}

async function captureWindow(x: Connection, toplevel: XToplevel, deadline: Deadline): Promise<Picture> {
  const { id, window, bounds, surface } = toplevel;
  if (!toplevel.visible) {
    throw new DesktopError("ACTION_FAILED", "The window is minimized or on another workspace, so it has no picture", {
      suggestion: `agent-desktop restore --window-id w-${id}`,
      details: { kind: "window_not_visible" },
    });
  }
  const area = { ...bounds, x: bounds.x - surface.x, y: bounds.y - surface.y };
  if (await pixelsAreKept(x, toplevel)) return picture(x, window, area, bounds);

  // Redirecting gives the window a buffer of its own, which the app then fills as if it had been uncovered.
  using repaint = await Repaint.watch(x, window);
  const pixmap = x.newId();
  await x.send(CompositeRedirectWindow(window));
  try {
    const limit = deadline.within(REPAINT_MS);
    // Until the app has painted, the buffer shows the windows that cover it.
    if (!await appCaughtUp(x, window, limit) || !await repaint.finished(limit)) {
      // GTK 4 paints nothing under its own open menu, and the screen then shows only what is the app's.
      if (await isCoveredOnlyByItself(x, toplevel)) return await picture(x, x.root, bounds, bounds);
      throw new DesktopError("APP_UNRESPONSIVE", "The window is covered, and its app did not paint it when asked", {
        suggestion: "agent-desktop screenshot",
      });
    }
    await x.send(CompositeNameWindowPixmap(window, pixmap));
    return await picture(x, pixmap, area, bounds);
  } finally {
    x.post(FreePixmap(pixmap), CompositeUnredirectWindow(window));
  }
}

/** Whether the server holds all of the window's pixels: under a compositor, or with all of it in view. */
async function pixelsAreKept(x: Connection, toplevel: XToplevel): Promise<boolean> {
  const compositor = await x.send(GetSelectionOwner(await x.send(InternAtom(`_NET_WM_CM_S${x.screen.number}`))));
  return compositor !== None || (await coversOf(x, toplevel))?.length === 0;
}

async function isCoveredOnlyByItself(x: Connection, toplevel: XToplevel): Promise<boolean> {
  const covers = await coversOf(x, toplevel);
  if (!covers?.length) return false;
  const [own, ...others] = await Promise.all([toplevel.window, ...covers].map((id) => x.ask(XResQueryClientIds(id))));
  return own !== undefined && others.every((pid) => pid === own);
}

/** The windows that are drawn over it. Undefined when part of it lies off the screen. */
async function coversOf(x: Connection, { window, bounds }: XToplevel): Promise<number[] | undefined> {
  const [frame, { children }, screen] = await Promise.all([
    frameOf(x, window),
    x.send(QueryTree(x.root)),
    x.send(GetGeometry(x.root)),
  ]);
  const onScreen = intersection(bounds, rectOf(screen));
  if (onScreen?.width !== bounds.width || onScreen.height !== bounds.height) return undefined;
  const covers = await Promise.all(
    children.slice(children.indexOf(frame) + 1).map(async (above) => {
      const [attributes, box] = await Promise.all([x.ask(GetWindowAttributes(above)), x.ask(GetGeometry(above))]);
      if (!attributes?.viewable || attributes.inputOnly || !box) return [];
      const parts = decorationsOf(x).shapeOf(above) ?? [box];
      return parts.some((part) => intersection(bounds, rectOf(part))) ? [above] : [];
    }),
  );
  return covers.flat();
}

async function picture(x: Connection, drawable: number, area: Box, onScreen: Rect): Promise<Picture> {
  const { depth, data } = await x.send(GetImage(drawable, area));
  const frame = { space: "image", origin: screenPoint(onScreen.x, onScreen.y), scale: 1 } as const;
  return { width: area.width, height: area.height, order: "bgra", pixels: toBgra(data, depth, area), frame };
}

/** The bits of blue, green and red, from the lowest up, in the depths that do not give each a byte. */
const CHANNEL_BITS: Readonly<Record<number, readonly number[]>> = { 15: [5, 5, 5], 16: [5, 6, 5], 30: [10, 10, 10] };

function toBgra(data: Uint8Array, depth: number, { width, height }: Box): Uint8Array {
  if (depth === 24 || depth === 32) return data;
  const channels = CHANNEL_BITS[depth];
  if (!channels) throw new DesktopError("ACTION_NOT_SUPPORTED", `Cannot capture a screen that is ${depth} bits deep`);
  const source = new (depth > 16 ? Uint32Array : Uint16Array)(data.buffer as ArrayBuffer, data.byteOffset);
  const stride = source.length / height;
  const pixels = new Uint8Array(width * height * 4);
  for (let index = 0; index < width * height; index++) {
    let value = source[Math.floor(index / width) * stride + index % width]!;
    for (let channel = 0; channel < 3; channel++) {
      const full = (1 << channels[channel]!) - 1;
      pixels[index * 4 + channel] = (value & full) * 255 / full;
      value >>= channels[channel]!;
    }
  }
  return pixels;
}

function rectOf({ x, y, width, height }: Box): Rect {
  return screenRect(x, y, width, height);
}
