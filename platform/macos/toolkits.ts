import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { GestureKind } from "../input.ts";
import type { Habits } from "../tree.ts";

export type Toolkit = "appkit" | "chromium" | "gecko" | "qt";

interface Quirks {
  honours: readonly GestureKind[];
  /** Attributes of the application element that make it build its tree. The first that it accepts is set. */
  treeSwitches: readonly string[];
}

const QUIRKS: Record<Toolkit, Quirks> = {
  // Moves and drags follow the real pointer, whatever a posted event says.
  appkit: { honours: ["text", "keys", "click", "wheel"], treeSwitches: [] },
  // Chromium drops posted events. Electron has a switch of its own; the general one also animates window moves.
  chromium: { honours: [], treeSwitches: ["AXManualAccessibility", "AXEnhancedUserInterface"] },
  gecko: { honours: [], treeSwitches: ["AXEnhancedUserInterface"] },
  // Qt sends keys to its focus object, and an inactive Qt app has none.
  qt: { honours: [], treeSwitches: [] },
};

/** Their text areas are terminal screens. */
const TERMINALS = new Set([
  "com.apple.Terminal",
  "com.googlecode.iterm2",
  "com.mitchellh.ghostty",
  "com.github.wez.wezterm",
  "dev.warp.Warp-Stable",
  "net.kovidgoyal.kitty",
  "org.alacritty",
  "co.zeit.hyper",
]);

const toolkits = new Map<string, Toolkit>();

/** Judged by what the bundle ships. Electron, CEF and the Chromium browsers each have a "<Name> Framework". */
export function toolkitOf(bundlePath: string | undefined): Toolkit {
  if (!bundlePath) return "appkit";
  if (!toolkits.has(bundlePath)) {
    const folder = join(bundlePath, "Contents/Frameworks");
    const frameworks = existsSync(folder) ? readdirSync(folder) : [];
    let toolkit: Toolkit = "appkit";
    if (frameworks.some((name) => name.endsWith(" Framework.framework"))) toolkit = "chromium";
    else if (frameworks.includes("QtGui.framework")) toolkit = "qt";
    else if (existsSync(join(bundlePath, "Contents/MacOS/XUL"))) toolkit = "gecko";
    toolkits.set(bundlePath, toolkit);
  }
  return toolkits.get(bundlePath)!;
}

export function habitsOf(toolkit: Toolkit): Habits {
  // A pressed button stays lit for a tenth of a second. Views that are added or relabelled often post no notification.
  return {
    toolkit,
    clickDelayMs: 100,
    honours: new Set(QUIRKS[toolkit].honours),
    reportsChanges: false,
    popupsGrab: true,
  };
}

export function treeSwitchesOf(toolkit: Toolkit): readonly string[] {
  return QUIRKS[toolkit].treeSwitches;
}

export function isTerminal(bundleId: string | undefined): boolean {
  return TERMINALS.has(bundleId ?? "");
}
