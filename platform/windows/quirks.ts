/** What each toolkit is known to do, by the class of its windows. */
import type { GestureKind } from "../input.ts";
import type { Habits } from "../tree.ts";
import { classOf, type Hwnd } from "./hwnd.ts";

export interface Quirks extends Habits {
  /** It marks real controls as outside the control view. */
  hidesControls?: boolean;
  /** A subtree request is answered in part unless it starts at a window. */
  partialSubtrees?: boolean;
  /** An action that worked may still return UIA_E_ELEMENTNOTAVAILABLE. */
  actionsReportGone?: boolean;
  /** Why its tree can be empty, and the remedy. */
  whenEmpty?: { message: string; suggestion: string };
}

/** A drag is left out: OLE's drag loop follows the real pointer. */
const POSTED: ReadonlySet<GestureKind> = new Set(["move", "click", "wheel", "text", "keys"]);
const CAUTIOUS = { clickDelayMs: 30, honours: new Set<GestureKind>(), reportsChanges: false, popupsGrab: true };
const WIN32: Quirks = { ...CAUTIOUS, toolkit: "win32", clickDelayMs: 0, honours: POSTED };

const TOOLKITS: readonly [windowClass: RegExp, quirks: Quirks][] = [
  [/^WindowsForms/, { ...WIN32, toolkit: "winforms" }],
  [/^Chrome_/, {
    ...CAUTIOUS,
    toolkit: "chromium",
    whenEmpty: {
      message: "This Chromium or Electron app has not shared its page",
      suggestion: "Close it, then: agent-desktop launch APP --arg=--force-renderer-accessibility",
    },
  }],
  [/^Mozilla/, { ...CAUTIOUS, toolkit: "gecko" }],
  [/^HwndWrapper/, { ...CAUTIOUS, toolkit: "wpf" }],
  // QAbstractButton::animateClick holds the button down for 100 ms.
  [/^Qt\d/, {
    ...CAUTIOUS,
    toolkit: "qt",
    clickDelayMs: 120,
    hidesControls: true,
    partialSubtrees: true,
    actionsReportGone: true,
  }],
  [/^(ApplicationFrame|Windows\.UI\.|Microsoft\.UI\.|WinUI|Xaml|InputSite|CASCADIA_)/, {
    ...CAUTIOUS,
    toolkit: "xaml",
  }],
  [/^ConsoleWindowClass$/, { ...CAUTIOUS, toolkit: "console" }],
  [/^(gdk|FLUTTER|GLFW|SDL_|Avalonia|Unity|SALFRAME)/, { ...CAUTIOUS, toolkit: "other" }],
  [/^SunAwt/, {
    ...CAUTIOUS,
    toolkit: "java",
    whenEmpty: {
      message: "Swing shares its controls through the Java Access Bridge alone, which agent-desktop does not read",
      suggestion: "agent-desktop look",
    },
  }],
];

export function quirksOf(hwnd: Hwnd): Quirks {
  const name = classOf(hwnd);
  return TOOLKITS.find(([windowClass]) => windowClass.test(name))?.[1] ?? WIN32;
}
