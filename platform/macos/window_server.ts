import type { Monitor } from "../display.ts";
import { centre, contains, type Rect, screenRect } from "../geometry.ts";
import { decode, Owner, readArray, readString } from "./bindings/core_foundation.ts";
import * as CG from "./bindings/core_graphics.ts";
import { doubles, type Ref } from "./bindings/library.ts";
import { AutoreleasePool, rectProperty, send } from "./bindings/objc.ts";

const { cg } = CG;
const MAX_DISPLAYS = 32;

/** A window as the window server knows it, which takes no permission and asks no app. */
export interface ServerWindow {
  number: number;
  pid: number;
  layer: number;
  bounds: Rect;
  onScreen: boolean;
  /** Empty without the Screen Recording permission. */
  title: string;
}

/** Front to back, without wholly transparent windows or the overlay. Many off-screen ones are an app's scrap. */
export function serverWindows(which: "on-screen" | "all"): ServerWindow[] {
  using owner = new Owner();
  const api = cg();
  const option = which === "all" ? CG.kCGWindowListOptionAll : CG.kCGWindowListOptionOnScreenOnly;
  const list = api.CGWindowListCopyWindowInfo(option | CG.kCGWindowListExcludeDesktopElements, CG.kCGNullWindowID);
  const keys = new Map<Ref, string>();
  return readArray(owner.own(list)).flatMap((entry) => {
    const fields = decode(entry) as Record<string, unknown>;
    const field = (key: Ref): unknown => fields[keys.get(key) ?? keys.set(key, readString(key)).get(key)!];
    const pid = Number(field(api.kCGWindowOwnerPID));
    if (field(api.kCGWindowAlpha) === 0 || pid === Deno.pid) return [];
    const { X, Y, Width, Height } = field(api.kCGWindowBounds) as Record<"X" | "Y" | "Width" | "Height", number>;
    return [{
      number: Number(field(api.kCGWindowNumber)),
      pid,
      layer: Number(field(api.kCGWindowLayer)),
      bounds: screenRect(X, Y, Width, Height),
      onScreen: Boolean(field(api.kCGWindowIsOnscreen)),
      title: String(field(api.kCGWindowName) ?? ""),
    }];
  });
}

/** Documents, floating panels and modal dialogs, as opposed to the Dock, the menu bar, menus and tips. */
export function isAppLayer({ layer }: ServerWindow): boolean {
  return layer >= CG.kCGNormalWindowLevel && layer <= CG.kCGModalPanelWindowLevel;
}

export function isMenuLayer({ layer }: ServerWindow): boolean {
  return layer === CG.kCGPopUpMenuWindowLevel;
}

function displayBounds(display: number): Rect {
  const [x, y, width, height] = doubles(cg().CGDisplayBounds(display));
  return screenRect(x!, y!, width!, height!);
}

/** Bounds are in points, and `scale` is pixels to the point. */
export function monitors(): Monitor[] {
  using owner = new Owner();
  const api = cg();
  const [displays, count] = [new Uint32Array(MAX_DISPLAYS), new Uint32Array(1)];
  api.CGGetActiveDisplayList(MAX_DISPLAYS, displays, count);
  return [...displays.subarray(0, count[0])].map((display) => {
    const mode = owner.own(api.CGDisplayCopyDisplayMode(display));
    const scale = mode ? Number(api.CGDisplayModeGetPixelWidth(mode)) / Number(api.CGDisplayModeGetWidth(mode)) : 1;
    return { id: String(display), bounds: displayBounds(display), primary: display === api.CGMainDisplayID(), scale };
  }).sort((a, b) => Number(b.primary) - Number(a.primary));
}

/** Converts between AppKit's y, which runs up from the main display's foot, and everyone else's. Its own inverse. */
export function flipped({ x, y, width, height }: Rect): Rect {
  return screenRect(x, displayBounds(cg().CGMainDisplayID()).height - y - height, width, height);
}

/** The part of the window's display that the menu bar and the Dock leave free. */
export function workArea(window: Rect): Rect | undefined {
  using pool = new AutoreleasePool();
  const area = (screen: Ref, key: string): Rect => flipped(screenRect(...rectProperty(pool, screen, key)));
  const screens = readArray(send("NSScreen", "screens"));
  const screen = screens.find((candidate) => contains(area(candidate, "frame"), centre(window))) ?? screens[0];
  return screen ? area(screen, "visibleFrame") : undefined;
}

export function sameRect(a: Rect | undefined, b: Rect | undefined, tolerance = 2): boolean {
  return a !== undefined && b !== undefined &&
    (["x", "y", "width", "height"] as const).every((side) => Math.abs(a[side] - b[side]) <= tolerance);
}
