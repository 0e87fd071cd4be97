import { listDisplays, screenshot } from "./capture.ts";
import { clipboardClear, clipboardGet, clipboardSet } from "./clipboard.ts";
import { cursorOverlayDisable, cursorOverlayEnable } from "./cursor_overlay.ts";
import { keyDown, keyUp, mouseDown, mouseUp } from "./held_input.ts";
import { look } from "./look.ts";
import { mouseClick, mouseMove, mouseWheel } from "./mouse.ts";
import { closeWindow, focusWindow, maximize, minimize, moveWindow, resizeWindow, restore } from "./windows.ts";

// deno-fmt-ignore
export const screenCommands = [
  look, screenshot, listDisplays, mouseMove, mouseClick, mouseWheel, mouseDown, mouseUp, keyDown, keyUp,
  focusWindow, moveWindow, resizeWindow, minimize, maximize, restore, closeWindow,
  clipboardGet, clipboardSet, clipboardClear, cursorOverlayEnable, cursorOverlayDisable,
] as const;
