import type { GestureKind } from "../../input.ts";
import type { Habits } from "../../tree.ts";
import { ROLE } from "./bindings/constants.ts";

/** How one toolkit's AT-SPI differs from the others'. Nothing outside this file asks which toolkit it is. */
export interface Quirks extends Habits {
  /** What `Cache.GetItems` can be trusted for. With `fields`, it also holds elements that have left the tree. */
  cache: "structure" | "fields" | "none";
  /** It uses atk-bridge, so it has a socket of its own and `Collection`. */
  bridge: boolean;
  /** `Properties.GetAll` is safe to call. */
  getAll: boolean;
  /** SHOWING is off for whatever is scrolled out of view or on another page. Otherwise bounds must tell. */
  tracksShowing: boolean;
  /** The coordinate type whose answers are right. */
  coordinates: "screen" | "window";
  /** A browser engine: every element claims most interfaces, and `EditableText` does nothing. */
  web: boolean;
  /** Plain text has no elements of its own, and is found in its container's `Text`. */
  inlineText: boolean;
  /** It builds its tree only after a client has asked for attributes. */
  sleeps: boolean;
  /** While its window is covered, nothing in it is SHOWING. */
  showsOnlyPainted: boolean;
  /** A page's elements have no place until a moment after a client has first asked for one. */
  placesOnRequest: boolean;
  /** It exposes each widget's inner parts, names unlabelled ones after their class, and repeats labels in names. */
  rawWidgets: boolean;
  /** A field with hidden characters has the plain text role, and gives its content in clear. */
  unmarkedSecrets: boolean;
  /** Behind the menu bar that is drawn lies a copy of it with no height. */
  twinMenuBar: boolean;
  /** A combo box or tab bar is named after its choice, whatever its label says, and the chosen tab is FOCUSED. */
  namedByChoice: boolean;
  /** Selecting a combo box's option changes what it shows at most, and the app is not told. */
  silentChoice: boolean;
  /** Selecting a row adds it to the selection, and leaves the cursor, which is what many apps act on, where it was. */
  selectsWithoutCursor: boolean;
  /** A button's `Toggle` changes how it looks, and runs nothing that the app has tied to a click. */
  silentToggle: boolean;
  /** A menu item with no shortcut gives its mnemonic as one. */
  mnemonicShortcuts: boolean;
  /** What lies in a panel with a window of its own is SHOWING only as if nothing had been scrolled. */
  unscrolledPanels: boolean;
  /** A menu item's action runs it, and leaves its menu open and holding the keyboard. */
  leavesMenusOpen: boolean;
  /** A field with no label of its own is named after the group box that it lies in. */
  namedByGroup: boolean;
  /** A toolbar's name keeps the `&` of its mnemonic. */
  ampersands: boolean;
  /** A menu that the app gave no parent is nowhere in the tree, and is known only by its events. */
  orphanMenus: boolean;
  /** A document frame is a viewer, whose children are pages of text. */
  pagedViewers: boolean;
  /** The roles of containers that list their children in the order in which they were made. */
  unordered: ReadonlySet<number>;
  /**
   * The role of an element whose content is misplaced. LibreOffice leaves out its menu bar until the pointer has been
   * over the window, and Chromium measures a page in pixels and the window round it in scaled units.
   */
  misplaces?: "ROOT_PANE" | "DOCUMENT_WEB";
  /** A scroll bar accepts a new `Value`, and stays where it is. */
  deafScrollbars: boolean;
  /** A tree view makes a new object for an item each time that it is asked. */
  remakesTreeItems: boolean;
  /** Every element has `Action`, so having it says nothing. */
  actionOnEverything: boolean;
  /** `SetSelection` on a text view leaves nothing selected, so a selection is removed and another added. */
  losesChangedSelection: boolean;
  /** What text offsets count. */
  offsets: "code-points" | "utf-16";
  /** What the length passed to `InsertText` counts. */
  insertLength: "utf-8" | "utf-16";
  /** What `GrabFocus` does: focus within the window, activate the window too, or nothing. */
  grabFocus: "within" | "activates" | "none";
}

const gestures = (...kinds: GestureKind[]): ReadonlySet<GestureKind> => new Set(kinds);

const ALL_GESTURES = gestures("text", "keys", "click", "move", "drag", "wheel");

const CAUTIOUS: Quirks = {
  toolkit: "unknown",
  clickDelayMs: 100,
  honours: gestures(),
  reportsChanges: false,
  popupsGrab: true,
  cache: "none",
  bridge: false,
  getAll: false,
  tracksShowing: true,
  coordinates: "screen",
  web: false,
  inlineText: false,
  sleeps: false,
  showsOnlyPainted: false,
  placesOnRequest: false,
  rawWidgets: false,
  unmarkedSecrets: false,
  twinMenuBar: false,
  remakesTreeItems: false,
  namedByChoice: false,
  silentChoice: false,
  selectsWithoutCursor: false,
  silentToggle: false,
  mnemonicShortcuts: false,
  unscrolledPanels: false,
  leavesMenusOpen: false,
  namedByGroup: false,
  ampersands: false,
  orphanMenus: false,
  pagedViewers: false,
  unordered: new Set(),
  deafScrollbars: false,
  actionOnEverything: false,
  losesChangedSelection: false,
  offsets: "code-points",
  insertLength: "utf-8",
  grabFocus: "activates",
};

const ATK: Quirks = {
  ...CAUTIOUS,
  honours: ALL_GESTURES,
  clickDelayMs: 0,
  cache: "structure",
  bridge: true,
  getAll: true,
};
const WEB: Quirks = { ...ATK, web: true, popupsGrab: false, actionOnEverything: true };

const QUIRKS = {
  gtk3: {
    ...ATK,
    toolkit: "gtk3",
    reportsChanges: true,
    selectsWithoutCursor: true,
    unscrolledPanels: true,
    pagedViewers: true,
    unordered: new Set([ROLE.PANEL]),
  },
  libreoffice: {
    ...ATK,
    toolkit: "libreoffice",
    // While a button is down, a timer scrolls and selects towards the real pointer.
    honours: gestures("text", "keys", "click", "move", "wheel"),
    mostClicks: 2,
    twinMenuBar: true,
    misplaces: "ROOT_PANE",
    deafScrollbars: true,
    offsets: "utf-16",
  },
  gtk4: {
    ...CAUTIOUS,
    toolkit: "gtk4",
    reportsChanges: true,
    clickDelayMs: 255,
    cache: "fields",
    getAll: true,
    tracksShowing: false,
    coordinates: "window",
    rawWidgets: true,
    unmarkedSecrets: true,
    caretByKeys: true,
    losesChangedSelection: true,
    unordered: new Set([ROLE.PANEL]),
    actionOnEverything: true,
    grabFocus: "none",
  },
  // Qt 5 crashes on GetAll, and its window coordinates are garbage.
  qt: {
    ...CAUTIOUS,
    toolkit: "qt",
    clickDelayMs: 105,
    honours: gestures("text", "keys", "click", "move", "drag"),
    tracksShowing: false,
    namedByChoice: true,
    silentChoice: true,
    selectsWithoutCursor: true,
    silentToggle: true,
    hidesItemBoxes: true,
    mnemonicShortcuts: true,
    leavesMenusOpen: true,
    namedByGroup: true,
    ampersands: true,
    orphanMenus: true,
    unordered: new Set([ROLE.FRAME, ROLE.DIALOG, ROLE.FILLER, ROLE.PANEL, ROLE.SPLIT_PANE]),
    remakesTreeItems: true,
    actionOnEverything: true,
    offsets: "utf-16",
    insertLength: "utf-16",
    grabFocus: "none",
  },
  chromium: {
    ...WEB,
    toolkit: "chromium",
    misplaces: "DOCUMENT_WEB",
    sleeps: true,
  },
  firefox: {
    ...WEB,
    toolkit: "firefox",
    silentChoice: true,
    inlineText: true,
    offsets: "utf-16",
    showsOnlyPainted: true,
    placesOnRequest: true,
    grabFocus: "within",
  },
} satisfies Record<string, Quirks>;

export const UNKNOWN_TOOLKIT = CAUTIOUS;

/** From `Application.ToolkitName`, whose case is all that tells GTK 3 from GTK 4, and the application's name. */
export function quirksOf(toolkitName: string, appName: string): Quirks {
  switch (toolkitName) {
    case "gtk":
    case "GAIL":
    case "VCL":
      return /^(soffice|libreoffice)/i.test(appName) ? QUIRKS.libreoffice : QUIRKS.gtk3;
    case "GTK":
      return QUIRKS.gtk4;
    case "Qt":
      return QUIRKS.qt;
    case "Chromium":
      return QUIRKS.chromium;
    case "Gecko":
      return QUIRKS.firefox;
    default:
      return CAUTIOUS;
  }
}
