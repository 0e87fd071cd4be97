import { z } from "zod";
import type { Monitor, Picture } from "../../../platform/display.ts";
import { DesktopError, invalidArgs } from "../../../platform/errors.ts";
import { fromScreen, toScreen } from "../../../platform/geometry.ts";
import { scopeArgs, timeoutArg } from "../../args.ts";
import type { Call } from "../../call.ts";
import { defineCommand } from "../../command.ts";
import { Guards } from "../../guards/guards.ts";
import { savePng } from "../../pictures/files.ts";
import { fill, imageRect, shrunk } from "../../pictures/paint.ts";
import { encodePng } from "../../pictures/png.ts";
import { renderFields } from "../../render.ts";
import { resolveWindow } from "../../scope.ts";
import { type Bounds, boundsOf } from "../../tree/outline.ts";

/** A window's bounds may leave out its title bar, and a title can say much. */
const TITLE_BAR = 48;

export const outputPathArg = z.string().min(1).optional().describe("Write the PNG here; left out, it comes as base64");

export const maxSizeArg = z.int().min(200).max(16_384).describe("Shrink it to this many pixels on its longest side");

export const NO_ROOM =
  "The picture is left out of text output. Repeat the command with a path for it, such as view.png";

export interface PictureData {
  format: "png";
  width: number;
  height: number;
  /** Pixels per screen unit. */
  scale_factor: number;
  /** The screen area that it shows, where that is known. */
  bounds?: Bounds;
  path?: string;
  data?: string;
}

export async function pictureData(call: Call, picture: Picture, outputPath: string | undefined): Promise<PictureData> {
  const { width, height, frame } = picture;
  const png = await encodePng(picture);
  const path = outputPath === undefined ? undefined : call.outputPath(outputPath, "png");
  if (path) savePng(path, png);
  const bounds = boundsOf(frame && toScreen(imageRect(0, 0, width, height), frame));
  const data = path ? undefined : png.toString("base64");
  return { format: "png", width, height, scale_factor: 1 / (frame?.scale ?? 1), bounds, path, data };
}

/** A whole display, with the windows that the caller may not see blacked out. */
async function captureDisplay(call: Call, monitor: Monitor): Promise<Picture> {
  const { platform: { display, windows }, deadline } = call;
  const guards = call.engine.service(Guards);
  const [before, picture] = await Promise.all([windows.list({}, deadline), display.captureMonitor(monitor, deadline)]);
  const frame = picture.frame ??
    { space: "image", origin: monitor.bounds, scale: monitor.bounds.width / picture.width };
  // A window may have opened or moved while the picture was taken.
  for (const window of [...before, ...await windows.list({}, deadline)]) {
    if (window.visible === false || window.minimized || guards.allows(call, "screenshot", window)) continue;
    if (!window.bounds) {
      throw new DesktopError(
        "POLICY_DENIED",
        "A window that is closed to this caller is open, and its place is unknown",
        {
          suggestion: "agent-desktop screenshot --app NAME",
        },
      );
    }
    const { y, height } = window.bounds;
    fill(picture, fromScreen({ ...window.bounds, y: y - TITLE_BAR, height: height + TITLE_BAR }, frame), [0, 0, 0]);
  }
  return { ...picture, frame };
}

export const listDisplays = defineCommand({
  name: "list-displays",
  summary: "List the displays, the primary one first",
  capability: "read",
  args: {},
  async run({ platform, deadline }) {
    const monitors = await platform.display.monitors(deadline);
    return monitors.map(({ id, bounds, primary, scale }) => ({
      id,
      bounds: boundsOf(bounds),
      is_primary: primary,
      scale,
    }));
  },
});

export const screenshot = defineCommand({
  name: "screenshot",
  summary: "Capture a display, or a window even if it is covered",
  capability: "screenshot",
  args: {
    output_path: outputPathArg,
    ...scopeArgs,
    screen: z.int().min(0).optional().describe("The display's index in list-displays"),
    max_size: maxSizeArg.optional(),
    ...timeoutArg(15_000),
  },
  positionals: ["output_path"],
  conflicts: [["screen", "app"], ["screen", "window_id"]],
  text: (picture: PictureData) =>
    [picture.data && NO_ROOM, renderFields({ ...picture, data: undefined })].filter(Boolean).join("\n"),
  async run(
    call,
    { output_path: outputPath, screen = 0, max_size: maxSize = Infinity, ...scope },
  ): Promise<PictureData> {
    const { platform: { display }, deadline } = call;
    if (scope.app !== undefined || scope.window_id !== undefined) {
      const window = await resolveWindow(call, scope, "last-or-focused");
      return pictureData(call, shrunk(await display.captureWindow(window, deadline), maxSize), outputPath);
    }
    const monitors = await display.monitors(deadline);
    const monitor = monitors[screen];
    if (monitor) return pictureData(call, shrunk(await captureDisplay(call, monitor), maxSize), outputPath);
    throw invalidArgs(`There is no display ${screen}; they are counted from 0, and there are ${monitors.length}`, {
      suggestion: "agent-desktop list-displays",
    });
  },
});
