/** The requests of the small extensions, under the names that their headers in X11/extensions give them. */
import { EventType, type XEvent } from "./events.ts";
import { type Box, boxAt, boxWords, pair, quad, type Request, u16, u32 } from "./wire.ts";

export const Extension = {
  composite: "Composite",
  damage: "DAMAGE",
  randr: "RANDR",
  res: "X-Resource",
  saver: "MIT-SCREEN-SAVER",
  shape: "SHAPE",
  xinput: "XInputExtension",
  xkb: "XKEYBOARD",
  xtest: "XTEST",
} as const;

export function extension<T = void>(
  name: string,
  major: string,
  minor: number,
  words: readonly number[],
  parse?: (reply: DataView) => T,
): Request<T> {
  return { name, major, minor, words, parse };
}

const unread = (): void => {};

/** These extensions serve a client only once it has named the version that it speaks. */
export const HANDSHAKES: readonly Request[] = [
  extension("CompositeQueryVersion", Extension.composite, 0, [0, 4], unread),
  extension("DamageQueryVersion", Extension.damage, 0, [1, 1], unread),
  extension("RRQueryVersion", Extension.randr, 0, [1, 5], unread),
  extension("XIQueryVersion", Extension.xinput, 47, [pair(2, 2)], unread),
  extension("XkbUseExtension", Extension.xkb, 0, [pair(1, 0)], unread),
];

const X_XResLocalClientPIDMask = 2;

/** The pid of the local client that made a resource. */
export function XResQueryClientIds(resource: number): Request<number | undefined> {
  const words = [1, resource, X_XResLocalClientPIDMask];
  return extension("XResQueryClientIds", Extension.res, 4, words, (r) => u32(r, 8) > 0 ? u32(r, 44) : undefined);
}

/** `detail` is the keycode or the button. The point is for motion alone. */
export function XTestFakeInput(type: number, detail: number, root = 0, x = 0, y = 0): Request {
  return extension("XTestFakeInput", Extension.xtest, 2, [quad(type, detail), 0, root, 0, 0, pair(x, y), 0, 0]);
}

/** Milliseconds since the last input from any device. */
export function ScreenSaverQueryInfo(root: number): Request<number> {
  return extension("ScreenSaverQueryInfo", Extension.saver, 1, [root], (r) => u32(r, 16));
}

export function RRGetMonitors(root: number): Request<(Box & { name: number; primary: boolean })[]> {
  const activeOnly = 1;
  return extension("RRGetMonitors", Extension.randr, 42, [root, activeOnly], (r) => {
    let at = 32;
    return Array.from({ length: u32(r, 12) }, () => {
      const monitor = { name: u32(r, at), primary: r.getUint8(at + 4) !== 0, ...boxAt(r, at + 8) };
      at += 24 + 4 * u16(r, at + 6);
      return monitor;
    });
  });
}

const CompositeRedirectAutomatic = 0;

export function CompositeRedirectWindow(window: number): Request {
  return extension("CompositeRedirectWindow", Extension.composite, 1, [window, CompositeRedirectAutomatic]);
}

export function CompositeUnredirectWindow(window: number): Request {
  return extension("CompositeUnredirectWindow", Extension.composite, 3, [window, CompositeRedirectAutomatic]);
}

export function CompositeNameWindowPixmap(window: number, pixmap: number): Request {
  return extension("CompositeNameWindowPixmap", Extension.composite, 6, [window, pixmap]);
}

const XDamageReportRawRectangles = 0;

export function DamageCreate(id: number, drawable: number): Request {
  return extension("DamageCreate", Extension.damage, 1, [id, drawable, XDamageReportRawRectangles]);
}

export const DamageDestroy = (id: number): Request => extension("DamageDestroy", Extension.damage, 2, [id]);
export const damageIdOf = (damageNotify: DataView): number => u32(damageNotify, 8);

export const ShapeKind = { Bounding: 0, Input: 2 } as const;

export function ShapeRectangles(window: number, kind: number, boxes: readonly Box[]): Request {
  return extension("ShapeRectangles", Extension.shape, 1, [quad(0, kind), window, 0, ...boxes.flatMap(boxWords)]);
}

const XIAllMasterDevices = 1;
export const XI_RAW = { KeyPress: 13, KeyRelease: 14, ButtonPress: 15, Motion: 17 } as const;

/** Raw events come from every device, whatever grabs there are. */
export function XISelectRawEvents(root: number, types: readonly number[]): Request {
  const mask = types.reduce((bits, type) => bits | 1 << type, 0);
  return extension("XISelectEvents", Extension.xinput, 46, [root, 1, pair(XIAllMasterDevices, 1), mask]);
}

/** `detail` is the keycode or the button. */
export function rawInputOf(event: XEvent, xinputOpcode: number): { type: number; detail: number } | undefined {
  if (event.kind !== "extension" || event.type !== EventType.GenericEvent) return undefined;
  const { packet } = event;
  return packet.getUint8(1) === xinputOpcode ? { type: u16(packet, 8), detail: u32(packet, 16) } : undefined;
}
