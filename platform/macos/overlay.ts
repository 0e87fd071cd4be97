import type { Overlay, OverlayScene } from "../display.ts";
import { centre, contains, type Rect, screenRect } from "../geometry.ts";
import { spritePatches } from "../shared/overlay_shapes.ts";
import { cf } from "./bindings/core_foundation.ts";
import { kCGScreenSaverWindowLevel } from "./bindings/core_graphics.ts";
import type { Ref } from "./bindings/library.ts";
import * as NS from "./bindings/objc.ts";
import { flipped, monitors } from "./window_server.ts";

const { AutoreleasePool, pump, rectProperty, send } = NS;
const [YES, NO] = [1, 0];
const CURSOR_POINTS = 16;
const LABEL_PADDING = 4;

function struct({ x, y, width, height }: Rect): Float64Array<ArrayBuffer> {
  return Float64Array.of(x, y, width, height);
}

function colour(hex: string, alpha = 1): Ref {
  const channel = (at: number): number => parseInt(hex.slice(at, at + 2), 16) / 255;
  return send("NSColor", "colorWithSRGBRed:green:blue:alpha:", channel(1), channel(3), channel(5), alpha);
}

/** A clear, click-through panel over one display, which never becomes key. */
function createPanel(area: Rect): Ref {
  const panel = send(
    send("NSPanel", "alloc"),
    "initWithContentRect:styleMask:backing:defer:",
    struct(flipped(area)),
    NS.NSWindowStyleMaskNonactivatingPanel,
    NS.NSBackingStoreBuffered,
    NO,
  );
  send(panel, "setReleasedWhenClosed:", NO);
  send(panel, "setOpaque:", NO);
  send(panel, "setHasShadow:", NO);
  send(panel, "setHidesOnDeactivate:", NO);
  send(panel, "setIgnoresMouseEvents:", YES);
  send(panel, "setBackgroundColor:", colour("#000000", 0));
  send(panel, "setLevel:", BigInt(kCGScreenSaverWindowLevel));
  send(panel, "setSharingType:", NS.NSWindowSharingNone);
  send(
    panel,
    "setCollectionBehavior:",
    NS.NSWindowCollectionBehaviorCanJoinAllSpaces | NS.NSWindowCollectionBehaviorIgnoresCycle |
      NS.NSWindowCollectionBehaviorFullScreenAuxiliary,
  );
  return panel;
}

/** Boxes and a text field draw the scene, so no view class has to be defined. */
function draw(panel: Ref, area: Rect, { style, label, highlight, cursor, sprite, ripple }: OverlayScene): void {
  using pool = new AutoreleasePool();
  const add = (view: Ref, { x, y, width, height }: Rect): void => {
    send(view, "setFrame:", Float64Array.of(x - area.x, area.y + area.height - y - height, width, height));
    send(send(panel, "contentView"), "addSubview:", view);
  };
  const box = (frame: Rect, radius: number, border: Ref, fill: Ref): void => {
    const view = pool.own(send(send("NSBox", "alloc"), "init"));
    send(view, "setBoxType:", NS.NSBoxCustom);
    send(view, "setTitlePosition:", NS.NSNoTitle);
    send(view, "setBorderWidth:", 2);
    send(view, "setCornerRadius:", radius);
    send(view, "setBorderColor:", border);
    send(view, "setFillColor:", fill);
    add(view, frame);
  };
  const [accent, rim, radius] = [colour(style.accent), colour(style.rim), CURSOR_POINTS * style.size / 2];
  if (highlight) box(highlight, 4, accent, colour(style.accent, 0.08));
  if (cursor) {
    const circle = (r: number): Rect => screenRect(cursor.x - r, cursor.y - r, 2 * r, 2 * r);
    if (ripple) box(circle(2.5 * radius), 2.5 * radius, accent, colour(style.accent, 0.2));
    if (!sprite) box(circle(radius), radius, rim, colour(style.fill));
    for (const patch of spritePatches(sprite ?? [], cursor, style.size)) {
      const flat = colour(`#${patch.colour.toString(16).padStart(6, "0")}`);
      for (const run of patch.boxes) box({ ...run, space: "screen" }, 0, flat, flat);
    }
  }
  if (!label) return;
  const text = send("NSTextField", "labelWithString:", pool.string(label));
  send(text, "setTextColor:", colour("#ffffff"));
  send(text, "sizeToFit");
  const [, , width, height] = rectProperty(pool, text, "frame");
  const x = cursor ? cursor.x + radius : highlight!.x;
  const y = cursor ? cursor.y + radius : Math.max(area.y, highlight!.y - height - 2 * LABEL_PADDING);
  box(screenRect(x, y, width + 2 * LABEL_PADDING, height + 2 * LABEL_PADDING), 4, accent, rim);
  add(text, screenRect(x + LABEL_PADDING, y + LABEL_PADDING, width, height));
}

export class MacOverlay implements Overlay {
  readonly #panels = new Map<string, Ref>();
  readonly #scenes = new Map<string, OverlayScene>();
  #captures = 0;

  show(agent: string, scene: OverlayScene | undefined): Promise<boolean> {
    if (scene) this.#scenes.set(agent, scene);
    else this.#scenes.delete(agent);
    return Promise.try(() => this.#redraw([agent]));
  }

  /** From macOS 15 a capture of the screen shows even a window that asks not to be shared. */
  async hiddenFor<T>(capture: () => Promise<T>): Promise<T> {
    this.#captures++;
    try {
      this.#redraw([...this.#scenes.keys()]);
      return await capture();
    } finally {
      this.#captures--;
      this.#redraw([...this.#scenes.keys()]);
    }
  }

  #redraw(agents: readonly string[]): boolean {
    const drawn = agents.map((agent) => this.#replace(agent, this.#captures > 0 ? undefined : this.#scenes.get(agent)));
    // Core Animation sends its drawing to the screen from the run loop.
    pump();
    return drawn.every(Boolean);
  }

  #replace(agent: string, scene: OverlayScene | undefined): boolean {
    using _pool = new AutoreleasePool();
    this.#remove(agent);
    const displays = monitors();
    const focus = scene?.cursor ?? (scene?.highlight && centre(scene.highlight));
    if (!scene || !focus || !displays[0]) return displays.length > 0;
    const { bounds } = displays.find((display) => contains(display.bounds, focus)) ?? displays[0];
    // An accessory has no Dock icon and no menu bar.
    send(send("NSApplication", "sharedApplication"), "setActivationPolicy:", NS.NSApplicationActivationPolicyAccessory);
    const panel = createPanel(bounds);
    this.#panels.set(agent, panel);
    draw(panel, bounds, scene);
    send(panel, "orderFrontRegardless");
    send(panel, "display");
    return true;
  }

  #remove(agent: string): void {
    const panel = this.#panels.get(agent);
    if (!panel) return;
    using _pool = new AutoreleasePool();
    this.#panels.delete(agent);
    send(panel, "close");
    cf().CFRelease(panel);
  }

  close(): void {
    this.#scenes.clear();
    for (const agent of this.#panels.keys()) this.#remove(agent);
  }
}
