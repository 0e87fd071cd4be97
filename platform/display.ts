import type { Deadline } from "./deadline.ts";
import type { Frame, Point, Rect } from "./geometry.ts";
import type { WindowInfo } from "./windows.ts";

export interface Monitor {
  id: string;
  bounds: Rect;
  primary: boolean;
  scale: number;
}

/** Four bytes a pixel, rows top to bottom with no padding. The fourth byte is ignored. */
export interface Picture {
  width: number;
  height: number;
  order: "rgba" | "bgra";
  pixels: Uint8Array;
  /** Where it lies on the screen. Absent when that cannot be proven. */
  frame?: Frame<"image">;
}

export interface OverlayStyle {
  /** Colours are `#rrggbb`. */
  accent: string;
  fill: string;
  rim: string;
  size: number;
}

/** A small picture, as rows of flat colour (0xrrggbb) counted from its hotspot. */
export type Sprite = { colour: number; runs: { x: number; y: number; width: number }[] }[];

export interface OverlayScene {
  style: OverlayStyle;
  /** Names the agent, beside the cursor or on the highlight's edge. */
  label: string;
  highlight?: Rect;
  cursor?: Point;
  /** Drawn in place of the usual cursor. */
  sprite?: Sprite;
  ripple?: boolean;
}

/** Decoration for the person. It is click-through, never takes the focus and stays out of captures. */
export interface Overlay {
  /** Replaces what is drawn for this agent; undefined removes it. Resolves false where nothing can be drawn. */
  show(agent: string, scene: OverlayScene | undefined): Promise<boolean>;
}

export interface Display {
  /** The primary one first. */
  monitors(deadline: Deadline): Promise<Monitor[]>;
  captureMonitor(monitor: Monitor, deadline: Deadline): Promise<Picture>;
  /** The area of `window.bounds`, whether or not it is covered. */
  captureWindow(window: WindowInfo, deadline: Deadline): Promise<Picture>;
  readonly overlay?: Overlay;
}
