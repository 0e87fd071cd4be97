/** The stand-in Mac's apps. Each is built when its process starts. */
import type { Json } from "../../../support/cli.ts";
import type { App, Frame, View } from "./app.ts";
import { button, field, label, menuBar, popUp, table, window } from "./controls.ts";

/** Writes the state to the file that the app was started with, at each change. */
function stateOf(app: App, path: string | undefined, state: Json): Json {
  app.onChange = () => {
    if (!path) return;
    Deno.writeTextFileSync(`${path}.new`, JSON.stringify(state));
    Deno.renameSync(`${path}.new`, path);
  };
  app.onChange();
  return state;
}

/** The app of test/fixtures/README.md. */
function fixture(app: App, [path]: string[]): void {
  // deno-fmt-ignore
  const state = stateOf(app, path, {
    ready: true, presses: 0, twins: [0, 0], playing: false, removed: false, name: "", password: "", notes: "",
    agree: false, volume: 0, fruit: "Apple", marks: 0, answer: "", pad: [],
  });
  const main = window(app, "Fixture", [100, 100, 420, 600]);
  let rows = 0;
  const next = (height = 24): Frame => [120, 30 * ++rows, 200, height];
  const titled = (title: string) => ({ AXTitleUIElement: label(main, title, [10, 30 * (rows + 1), 100, 24]) });
  button(main, "Press", next(), () => state.presses++, { AXIdentifier: "press" });
  label(main, () => state.presses ? `Pressed ${state.presses}` : "Idle", next());
  for (const twin of [0, 1]) button(main, "Twin", next(), () => state.twins[twin]++, { AXIdentifier: "_NS:9" });
  button(main, () => state.playing ? "Pause" : "Play", next(), () => state.playing = !state.playing);
  const remove: View = button(main, "Remove me", next(), () => (state.removed = true, remove.destroy()));
  const nameTitle = titled("Name");
  field(main, next(), nameTitle, (text) => state.name = text);
  field(main, next(), { AXDescription: "Password", AXSubrole: "AXSecureTextField" }, (text) => state.password = text);
  const notes = main.add("AXScrollArea", { frame: next() });
  field(notes, [0, 0, 200, 24], { AXDescription: "Notes" }, (text) => state.notes = text, "AXTextArea");
  main.add("AXCheckBox", {
    frame: next(),
    attributes: { AXTitle: "Agree", AXValue: () => Number(state.agree) },
    actions: { AXPress: () => state.agree = !state.agree },
    onMouse: () => state.agree = !state.agree,
  });
  main.add("AXSlider", {
    frame: next(),
    attributes: { AXDescription: "Volume", AXValue: () => state.volume },
    setters: { AXValue: (value) => typeof value === "number" && (state.volume = Math.min(100, Math.max(0, value))) },
  });
  const fruit: View = main.add("AXPopUpButton", {
    frame: next(),
    attributes: { AXDescription: "Fruit", AXValue: () => state.fruit },
    actions: { AXPress: () => popUp(fruit, ["Apple", "Banana", "Cherry"], (title) => state.fruit = title) },
  });
  button(main, "Open dialog", next(), () =>
    new Promise<void>((end) => {
      let answer = "";
      const dialog = window(app, "Question", [160, 200, 300, 140], { AXSubrole: "AXDialog", AXModal: true });
      field(dialog, [20, 40, 200, 24], { AXDescription: "Answer" }, (text) => answer = text);
      button(dialog, "OK", [20, 80, 80, 24], () => (state.answer = answer, dialog.destroy(), end()));
    }));
  main.add("AXGroup", {
    frame: next(100),
    attributes: { AXDescription: "Pad" },
    onMouse: (kind) => state.pad.push({ kind }),
  });
  const mark = { AXTitle: "Mark", AXMenuItemCmdChar: "M", AXMenuItemCmdModifiers: 4 | 8 };
  menuBar(app, { File: [{ attributes: mark, actions: { AXPress: () => state.marks++ } }] });
}

/** What only macOS has, and what is too big to list. */
function gallery(app: App, [path]: string[]): void {
  const state = stateOf(app, path, { slow: 0, selected: null, saved: false, copied: false, marked: [] });
  window(app, "Spare", [1500, 100, 300, 200]);
  const main = window(app, "Gallery", [560, 100, 500, 500]);
  table(main, "Squares", [10, 200, 300, 100], 5000, (row) => state.selected = row + 1);
  button(main, "Slow", [10, 30, 100, 24], () => (state.slow++, app.busy = app.mac.gate));
  button(main, "Show sheet", [10, 60, 100, 24], () => {
    const sheet = main.add("AXSheet", { frame: [100, 24, 300, 150] });
    button(sheet, "Save", [10, 100, 80, 24], () => (state.saved = true, sheet.destroy()));
    app.mac.show(sheet);
  });
  button(main, "Show popover", [10, 90, 100, 24], () => {
    const popover = main.add("AXPopover", { frame: [520, 90, 150, 80] });
    button(popover, "Done", [10, 10, 80, 24], () => popover.destroy());
    app.mac.show(popover);
  });
  main.add("AXImage", {
    frame: [10, 120, 60, 60],
    attributes: { AXDescription: "Photo" },
    actions: { AXShowMenu: () => popUp(app.root, ["Copy", "Share"], () => state.copied = true) },
  });
  const mark = () => state.marked.push(app.keyWindow?.get("AXTitle"));
  menuBar(app, { File: [{ attributes: { AXTitle: "Mark", AXMenuItemCmdChar: "K" }, actions: { AXPress: mark } }] });
}

/** An Electron app, which has no tree until a moment after it is asked. */
function chat(app: App): void {
  const main = window(app, "Chat", [600, 300, 400, 300]);
  const content = main.add("AXGroup", { frame: [0, 24, 400, 276] });
  app.root.options.setters!.AXManualAccessibility = () =>
    setTimeout(() => {
      const page = content.add("AXWebArea", { frame: [0, 0, 400, 276], attributes: { AXURL: new URL("app://chat/") } });
      const draft = field(page, [10, 10, 200, 24], { AXDescription: "Draft", AXDOMIdentifier: "draft" }, () => {});
      Object.defineProperty(draft.options.setters, "AXSelectedText", { value: () => {} });
    }, 200);
}

function terminal(app: App): void {
  field(
    window(app, "zsh", [900, 600, 500, 250]),
    [0, 24, 500, 226],
    { AXDescription: "shell" },
    () => {},
    "AXTextArea",
  );
  app.mac.activate(app);
}

function dock(app: App): void {
  app.policy = 1;
  const list = app.root.add("AXList", { frame: [500, 840, 440, 60] });
  list.add("AXDockItem", { frame: [0, 0, 60, 60], attributes: { AXTitle: "Finder" }, actions: { AXPress: () => {} } });
  // The Dock keeps a click-through window over the whole display.
  app.mac.show(app.root.add("AXUnknown", { frame: [0, 0, 1440, 900] }), 20);
}

export function extra(app: App, attributes: Json, press: () => unknown): void {
  const bar = app.root.attributes.AXExtrasMenuBar ??= app.root.add("AXMenuBar", { frame: [1200, 0, 240, 24] });
  bar.add("AXMenuBarItem", { frame: [0, 0, 40, 24], attributes, actions: { AXPress: press } });
}

function controlCenter(app: App): void {
  app.policy = 1;
  extra(app, { AXDescription: "Clock", AXIdentifier: "com.apple.menuextra.clock" }, () => {
    const panel = app.mac.app("NotificationCenter").root.children[0]!;
    button(panel, "Edit Widgets", [0, 800, 100, 24], () => {}, { AXIdentifier: "widget-editor-button" });
  });
}

function notificationCenter(app: App): void {
  app.policy = 1;
  app.root.add("AXWindow", { frame: [1080, 24, 360, 876], attributes: { AXSubrole: "AXSystemDialog" } });
}

/** Shows a banner. What is done to it is added to the list returned. */
export function banner(centre: App, appName: string, title: string, body: string): string[] {
  const done: string[] = [];
  const custom = (
    name: string,
  ) => [`Name:${name}\nTarget:0x0\nSelector:(null)`, () => (done.push(name), view.destroy())];
  const view: View = centre.root.children[0]!.add("AXGroup", {
    frame: [0, 0, 340, 70],
    attributes: {
      AXSubrole: "AXNotificationCenterBanner",
      AXIdentifier: crypto.randomUUID(),
      AXDescription: `${appName}, ${title}, ${body}`,
    },
    actions: Object.fromEntries(["Show Details", "Reply", "Close"].map(custom)),
  });
  label(view, title, [0, 0, 340, 20], { AXIdentifier: "title" });
  label(view, body, [0, 20, 340, 20], { AXIdentifier: "body" });
  centre.changed();
  return done;
}

export const APPS: Record<string, { bundleId: string; build(app: App, args: string[]): void }> = {
  Fixture: { bundleId: "com.example.fixture", build: fixture },
  Gallery: { bundleId: "com.example.gallery", build: gallery },
  Chat: { bundleId: "com.example.chat", build: chat },
  Terminal: { bundleId: "com.apple.Terminal", build: terminal },
  Dock: { bundleId: "com.apple.dock", build: dock },
  ControlCenter: { bundleId: "com.apple.controlcenter", build: controlCenter },
  NotificationCenter: { bundleId: "com.apple.notificationcenterui", build: notificationCenter },
};
