/** The agent's cursor and highlight, as one layered window for each agent. */
import type { Buffer } from "node:buffer";
import type { Monitor, Overlay, OverlayScene } from "../display.ts";
import { centre, contains, fromScreen, type Point, screenPoint, screenRect } from "../geometry.ts";
import { boundsOf, type Box, type Patch, patchesOf, type TextSize } from "../shared/overlay_shapes.ts";
import * as win from "./bindings/constants.ts";
import { dwmapi, gdi32, user32 } from "./bindings/libraries.ts";
import { wide } from "./bindings/memory.ts";
import { POINT, RECT, SIZE } from "./bindings/structs.ts";
import { Canvas } from "./canvas.ts";
import { createWindow, type OwnWindow } from "./message_loop.ts";

const STYLE = win.WS_EX_LAYERED | win.WS_EX_TRANSPARENT | win.WS_EX_TOPMOST | win.WS_EX_NOACTIVATE |
  win.WS_EX_TOOLWINDOW;
/** The colour that shows as a hole. */
const CLEAR = 0x010101;
const TEXT_FLAGS = win.DT_SINGLELINE | win.DT_NOPREFIX;

/** From 0xrrggbb. GDI has red in the low byte. */
function colorRef(colour: number): number {
  return (colour & 0xff) << 16 | colour & 0xff00 | colour >> 16;
}

function measure(text: string): TextSize {
  using canvas = new Canvas(1, 1);
  const size = RECT.query((out) => user32().DrawTextW(canvas.dc, wide(text), -1, out, TEXT_FLAGS | win.DT_CALCRECT));
  // DrawText places text by its top, which this makes the baseline.
  return { width: size?.right ?? 0, ascent: 0, descent: size?.bottom ?? 0 };
}

/** The scene's patches, counted from the corner of the monitor that it is on. */
function layOut(scene: OverlayScene, { bounds, scale }: Monitor): Patch[] {
  const frame = { space: "screen", origin: screenPoint(bounds.x, bounds.y), scale: 1 } as const;
  const local = {
    ...scene,
    style: { ...scene.style, size: scene.style.size * scale },
    highlight: scene.highlight && fromScreen(scene.highlight, frame),
    cursor: scene.cursor && fromScreen(scene.cursor, frame),
  };
  return patchesOf(local, measure(scene.label), screenRect(0, 0, bounds.width, bounds.height));
}

function paint(canvas: Canvas, area: Box, patches: readonly Patch[]): void {
  const wordsOf = (pixels: Buffer): Uint32Array => new Uint32Array(pixels.buffer);
  wordsOf(canvas.pixels).fill(CLEAR);
  for (const { colour, boxes, caption } of patches) {
    const words = wordsOf(canvas.pixels);
    for (const { x, y, width, height } of boxes) {
      for (let row = y - area.y; row < y - area.y + height; row++) {
        const start = row * area.width + x - area.x;
        words.fill(colour, start, start + width);
      }
    }
    if (!caption) continue;
    const [left, top] = [boxes[0]!.x - area.x + caption.x, boxes[0]!.y - area.y + caption.baseline];
    gdi32().SetBkColor(canvas.dc, colorRef(colour));
    gdi32().SetTextColor(canvas.dc, colorRef(caption.colour));
    const box = RECT.create({ left, top, right: area.width, bottom: area.height });
    user32().DrawTextW(canvas.dc, wide(caption.text), -1, box, TEXT_FLAGS);
  }
}

export class WindowsOverlay implements Overlay {
  readonly #windows = new Map<string, OwnWindow>();
  #captures = 0;

  constructor(private readonly monitors: () => Monitor[]) {}

  show(agent: string, scene: OverlayScene | undefined): Promise<boolean> {
    return Promise.try(() => {
      const focus = scene?.cursor ?? (scene?.highlight && centre(scene.highlight));
      const monitor = focus && this.#monitorAt(focus);
      const patches = scene && monitor ? layOut(scene, monitor) : [];
      if (monitor && patches.length > 0) return this.#draw(agent, monitor, patches);
      this.#remove(agent);
      return true;
    });
  }

  async hiddenFor<T>(capture: () => Promise<T>): Promise<T> {
    this.#captures++;
    this.#updateVisibility();
    try {
      if (this.#windows.size > 0) await dwmapi().DwmFlush();
      return await capture();
    } finally {
      this.#captures--;
      this.#updateVisibility();
    }
  }

  close(): void {
    for (const agent of this.#windows.keys()) this.#remove(agent);
  }

  #monitorAt(point: Point): Monitor | undefined {
    const monitors = this.monitors();
    return monitors.find(({ bounds }) => contains(bounds, point)) ?? monitors[0];
  }

  #draw(agent: string, { bounds }: Monitor, patches: readonly Patch[]): boolean {
    const area = boundsOf(patches.flatMap(({ boxes }) => boxes));
    const { hwnd } = this.#windows.get(agent) ?? this.#windows.set(agent, createWindow(STYLE)).get(agent)!;
    using canvas = new Canvas(area.width, area.height);
    paint(canvas, area, patches);
    const place = POINT.create({ x: bounds.x + area.x, y: bounds.y + area.y });
    const [size, corner] = [SIZE.create({ cx: area.width, cy: area.height }), POINT.create()];
    const drawn = user32().UpdateLayeredWindow(hwnd, 0n, place, size, canvas.dc, corner, CLEAR, null, win.ULW_COLORKEY);
    this.#updateVisibility();
    return drawn !== 0;
  }

  #remove(agent: string): void {
    this.#windows.get(agent)?.[Symbol.dispose]();
    this.#windows.delete(agent);
  }

  #updateVisibility(): void {
    for (const { hwnd } of this.#windows.values()) {
      user32().ShowWindow(hwnd, this.#captures > 0 ? win.SW_HIDE : win.SW_SHOWNOACTIVATE);
    }
  }
}
