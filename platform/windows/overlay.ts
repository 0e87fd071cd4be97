/** The agent's cursor and highlight, as one layered window for each agent. */
import { Buffer } from "node:buffer";
import type { Overlay, OverlayScene } from "../display.ts";
import { type Rect, screenRect } from "../geometry.ts";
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
const ARROW = [[0, 0], [0, 18], [5, 14], [13, 13]] as const;
const RIPPLE_RADIUS = 14;
const LABEL = { width: 320, height: 22 };

function colorRef(colour: string): number {
  return Buffer.from(colour.slice(1), "hex").readUIntLE(0, 3);
}

/** Room for the scene, its ripple and its label. */
function areaOf({ highlight, cursor, style }: OverlayScene): Rect | undefined {
  const parts = [highlight, cursor && { ...cursor, width: 0, height: 0 }].filter((part) => part !== undefined);
  if (parts.length === 0) return undefined;
  const margin = Math.ceil(LABEL.height * Math.max(1, style.size));
  const [left, top] = [Math.min(...parts.map(({ x }) => x)) - margin, Math.min(...parts.map(({ y }) => y)) - margin];
  const right = Math.max(...parts.map(({ x, width }) => x + Math.max(width, LABEL.width))) + margin;
  const bottom = Math.max(...parts.map(({ y, height }) => y + height)) + margin * 2;
  return screenRect(Math.floor(left), Math.floor(top), Math.ceil(right - left), Math.ceil(bottom - top));
}

function paint(dc: bigint, outline: number, width: number, fill: number, draw: () => unknown): void {
  const tools = [gdi32().CreatePen(win.PS_SOLID, width, outline), gdi32().CreateSolidBrush(fill)];
  const previous = tools.map((tool) => gdi32().SelectObject(dc, tool));
  draw();
  for (const tool of previous) gdi32().SelectObject(dc, tool);
  for (const tool of tools) gdi32().DeleteObject(tool);
}

function drawScene(
  { dc, pixels }: Canvas,
  area: Rect,
  { highlight, cursor, ripple, label, style }: OverlayScene,
): void {
  pixels.fill(CLEAR & 0xff);
  const accent = colorRef(style.accent);
  const at = (x: number, y: number): [number, number] => [Math.round(x - area.x), Math.round(y - area.y)];
  const outline = (x: number, y: number, width: number, height: number, corner: number): void =>
    paint(dc, accent, 3, CLEAR, () => gdi32().RoundRect(dc, ...at(x, y), ...at(x + width, y + height), corner, corner));
  if (highlight) outline(highlight.x, highlight.y, highlight.width, highlight.height, 6);
  const radius = Math.round(RIPPLE_RADIUS * style.size);
  if (cursor && ripple) outline(cursor.x - radius, cursor.y - radius, radius * 2, radius * 2, radius * 2);
  if (cursor) {
    const corners = ARROW.map(([dx, dy]) => at(cursor.x + dx * style.size, cursor.y + dy * style.size)).map(([x, y]) =>
      POINT.create({ x, y })
    );
    paint(
      dc,
      colorRef(style.rim),
      1,
      colorRef(style.fill),
      () => gdi32().Polygon(dc, Buffer.concat(corners), corners.length),
    );
  }
  const [left, top] = cursor ? at(cursor.x + radius, cursor.y + radius) : at(highlight!.x, highlight!.y - LABEL.height);
  gdi32().SetBkColor(dc, accent);
  gdi32().SetTextColor(dc, colorRef(style.rim));
  const box = RECT.create({ left, top, right: left + LABEL.width, bottom: top + LABEL.height });
  if (label) {
    user32().DrawTextW(dc, wide(` ${label} `), -1, box, win.DT_SINGLELINE | win.DT_NOPREFIX | win.DT_END_ELLIPSIS);
  }
}

export class WindowsOverlay implements Overlay {
  readonly #windows = new Map<string, OwnWindow>();
  #captures = 0;

  show(agent: string, scene: OverlayScene | undefined): Promise<boolean> {
    const area = scene && areaOf(scene);
    if (!area) {
      this.#windows.get(agent)?.[Symbol.dispose]();
      this.#windows.delete(agent);
      return Promise.resolve(true);
    }
    const { hwnd } = this.#windows.get(agent) ?? this.#windows.set(agent, createWindow(STYLE)).get(agent)!;
    using canvas = new Canvas(area.width, area.height);
    drawScene(canvas, area, scene);
    const [place, size] = [POINT.create({ x: area.x, y: area.y }), SIZE.create({ cx: area.width, cy: area.height })];
    const drawn = user32().UpdateLayeredWindow(
      hwnd,
      0n,
      place,
      size,
      canvas.dc,
      POINT.create(),
      CLEAR,
      null,
      win.ULW_COLORKEY,
    );
    this.#updateVisibility();
    return Promise.resolve(drawn !== 0);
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
    for (const agent of this.#windows.keys()) void this.show(agent, undefined);
  }

  #updateVisibility(): void {
    for (const { hwnd } of this.#windows.values()) {
      user32().ShowWindow(hwnd, this.#captures > 0 ? win.SW_HIDE : win.SW_SHOWNOACTIVATE);
    }
  }
}
