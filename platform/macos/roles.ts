import type { Role } from "../roles.ts";

// deno-fmt-ignore
const ROLES: ReadonlyMap<string, Role> = new Map(Object.entries({
  AXApplication: "application", AXBrowser: "browser", AXBusyIndicator: "progressbar", AXButton: "button",
  AXCell: "cell", AXCheckBox: "checkbox", AXColorWell: "colorwell", AXColumn: "column", AXComboBox: "combobox",
  AXDateField: "datefield", AXDateTimeArea: "datefield", AXDisclosureTriangle: "disclosure", AXDockItem: "dockitem",
  AXDrawer: "drawer",
  AXGrid: "grid", AXGroup: "group", AXGrowArea: "handle", AXHandle: "handle", AXHeading: "heading",
  AXHelpTag: "helptag", AXImage: "image", AXIncrementor: "incrementor", AXLayoutArea: "group",
  AXLayoutItem: "layoutitem", AXLevelIndicator: "levelindicator", AXLink: "link", AXList: "list", AXMatte: "matte",
  AXMenu: "menu", AXMenuBar: "menu", AXMenuBarItem: "menuitem", AXMenuButton: "menubutton", AXMenuItem: "menuitem",
  AXOutline: "outline", AXPopUpButton: "combobox", AXPopover: "popover", AXProgressIndicator: "progressbar",
  AXRadioButton: "radiobutton", AXRadioGroup: "radiogroup", AXRelevanceIndicator: "relevanceindicator", AXRow: "row",
  AXRuler: "ruler", AXRulerMarker: "rulermarker", AXScrollArea: "scrollarea", AXScrollBar: "scrollbar",
  AXSheet: "sheet", AXSlider: "slider", AXSplitGroup: "group", AXSplitter: "splitter", AXStaticText: "statictext",
  AXTabGroup: "tablist", AXTable: "table", AXTextArea: "textfield", AXTextField: "textfield",
  AXTimeField: "timefield", AXToolbar: "toolbar", AXValueIndicator: "handle", AXWebArea: "webarea", AXWindow: "window",
} as const));

/** A subrole says more than its role. */
// deno-fmt-ignore
const SUBROLES: ReadonlyMap<string, Role> = new Map(Object.entries({
  AXApplicationAlert: "alert", AXApplicationAlertDialog: "alertdialog", AXApplicationDialog: "dialog",
  AXApplicationLog: "log", AXApplicationMarquee: "marquee", AXApplicationStatus: "status", AXApplicationTimer: "timer",
  AXDefinition: "definition", AXDialog: "dialog", AXDocument: "document", AXDocumentArticle: "article",
  AXDocumentMath: "math", AXDocumentNote: "note", AXLandmarkBanner: "banner", AXLandmarkComplementary: "complementary",
  AXLandmarkContentInfo: "contentinfo", AXLandmarkForm: "form", AXLandmarkMain: "main",
  AXLandmarkNavigation: "navigation", AXLandmarkRegion: "region", AXLandmarkSearch: "search", AXOutlineRow: "treeitem",
  AXSecureTextField: "textfield", AXSeparatorDockItem: "separator", AXSwitch: "switch", AXSystemDialog: "dialog",
  AXTabButton: "tab", AXTabPanel: "tabpanel", AXTerm: "term", AXUserInterfaceTooltip: "tooltip",
  AXWebApplication: "application",
} as const));

export function roleOf(role: string, subrole: string): Role {
  return SUBROLES.get(subrole) ?? ROLES.get(role) ?? "unknown";
}

/** Containers that can hold more entries than are worth listing, with the attributes for all and for those in view. */
export const COLLECTIONS: ReadonlyMap<string, { all: string; visible: string }> = new Map([
  ["AXTable", { all: "AXRows", visible: "AXVisibleRows" }],
  ["AXOutline", { all: "AXRows", visible: "AXVisibleRows" }],
  ["AXList", { all: "AXChildren", visible: "AXVisibleChildren" }],
  ["AXGrid", { all: "AXChildren", visible: "AXVisibleChildren" }],
]);

/** The title bar's buttons have no title. */
export const WINDOW_BUTTONS: ReadonlyMap<string, string> = new Map([
  ["AXCloseButton", "Close window"],
  ["AXMinimizeButton", "Minimize window"],
  ["AXZoomButton", "Zoom window"],
  ["AXFullScreenButton", "Full screen"],
]);
