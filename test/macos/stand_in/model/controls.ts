/** AppKit's controls, as accessibility clients report that they behave. */
import type { Json } from "../../../support/cli.ts";
import type { App, Frame, View, ViewOptions } from "./app.ts";
import { range } from "./protocol.ts";

export function window(app: App, title: string, frame: Frame, attributes: Json = {}): View {
  const view: View = app.root.add("AXWindow", {
    frame,
    attributes: { AXTitle: title, AXSubrole: "AXStandardWindow", AXModal: false, AXMinimized: false, ...attributes },
    setters: {
      AXPosition: ({ first, second }) => view.frame.splice(0, 2, first, Math.max(25, second)),
      AXSize: ({ first, second }) => view.frame.splice(2, 2, Math.max(100, first), Math.max(100, second)),
      AXMinimized: (minimized) => view.attributes.AXMinimized = minimized,
      AXMain: () => app.mac.show(view),
    },
    actions: { AXRaise: () => app.mac.show(view) },
  });
  view.attributes.AXCloseButton = button(view, "", [8, 6, 14, 14], () => view.destroy(), {
    AXSubrole: "AXCloseButton",
  });
  app.mac.show(view);
  return view;
}

export function button(parent: View, title: Json, frame: Frame, press: () => unknown, attributes: Json = {}): View {
  return parent.add("AXButton", {
    frame,
    attributes: { AXTitle: title, AXEnabled: true, ...attributes },
    actions: { AXPress: press },
    onMouse: (kind) => kind.endsWith("click") && kind !== "right-click" && press(),
  });
}

export function label(parent: View, text: Json, frame: Frame, attributes: Json = {}): View {
  return parent.add("AXStaticText", { frame, attributes: { AXValue: text, ...attributes } });
}

/** A single-line field has a selection only while it is being edited, and starts with all of its text selected. */
export function field(
  parent: View,
  frame: Frame,
  attributes: Json,
  onText: (text: string) => void,
  role = "AXTextField",
): View {
  const { app } = parent;
  let [text, start, end] = ["", 0, 0];
  const editing = () => role === "AXTextArea" || app.focus === view;
  const replace = (from: number, to: number, inserted: string) => {
    text = text.slice(0, from) + inserted + text.slice(to);
    start = end = from + inserted.length;
    onText(text);
  };
  const focus = () => {
    if (!editing()) [start, end] = [0, text.length];
    app.focus = view;
  };
  const view: View = parent.add(role, {
    frame,
    attributes: {
      AXValue: () => attributes.AXSubrole === "AXSecureTextField" ? "•".repeat(text.length) : text,
      AXFocused: () => app.focus === view,
      AXSelectedTextRange: () => editing() ? range(start, end - start) : undefined,
      ...attributes,
    },
    setters: {
      AXValue: (value) => replace(0, text.length, value),
      AXFocused: focus,
      get AXSelectedText() {
        return editing() ? (value: string) => replace(start, end, value) : undefined;
      },
      get AXSelectedTextRange() {
        return editing() ? ({ first, second }: Json) => void ([start, end] = [first, first + second]) : undefined;
      },
    },
    actions: role === "AXTextField" ? { AXConfirm: () => app.mac.faults.push("A field was submitted") } : {},
    onMouse: (kind) => kind === "click" && (focus(), start = end = text.length),
    onKey: ({ code, text: typed }) =>
      code === 0x33 ? replace(start === end ? Math.max(0, start - 1) : start, end, "") : replace(start, end, typed),
  });
  return view;
}

/** Shows a menu and gives a promise of its closing, which the action that opened it waits for. */
export function popUp(parent: View, titles: string[], choose: (title: string) => void): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const close = () => (menu.destroy(), resolve());
  const menu = parent.add("AXMenu", { frame: [0, 0, 120, 20 * titles.length], actions: { AXCancel: close } });
  titles.forEach((title, index) =>
    menu.add("AXMenuItem", {
      frame: [0, 20 * index, 120, 20],
      attributes: { AXTitle: title, AXEnabled: true },
      actions: { AXPress: () => (choose(title), close()) },
    })
  );
  parent.app.mac.show(menu, 101);
  return promise;
}

export function menuBar(app: App, menus: Record<string, ViewOptions[]>): void {
  const bar = app.root.add("AXMenuBar", { frame: [0, 0, 1440, 24] });
  Object.entries(menus).forEach(([title, items], index) => {
    const menu = bar.add("AXMenuBarItem", {
      frame: [60 * index, 0, 60, 24],
      attributes: { AXTitle: title, AXEnabled: true, AXSelected: false },
      actions: { AXPress: () => app.mac.faults.push("A menu was opened") },
    }).add("AXMenu");
    for (const item of items) menu.add("AXMenuItem", { ...item, attributes: { AXEnabled: true, ...item.attributes } });
  });
}

/** A table in a scroll area. Each row is 20 points high and has two cells. */
export function table(parent: View, name: string, frame: Frame, rowCount: number, select: (row: number) => void): View {
  const area = parent.add("AXScrollArea", { frame });
  const content = area.add("AXTable", { frame: [0, 0, frame[2], 20 * rowCount], attributes: { AXDescription: name } });
  const travel = content.frame[3] - frame[3];
  const rows = Array.from({ length: rowCount }, (_, index) => {
    const row = content.add("AXRow", {
      frame: [0, 20 * index, frame[2], 20],
      attributes: { AXSubrole: "AXTableRow", AXSelected: false },
      setters: { AXSelected: () => (row.attributes.AXSelected = true, select(index)) },
    });
    [`Row ${index + 1}`, `${index * index}`].forEach((text, column) =>
      label(row.add("AXCell", { frame: [100 * column, 0, 100, 20] }), text, [0, 0, 100, 20])
    );
    return row;
  });
  const columns = [0, 1].map(() => content.add("AXColumn"));
  Object.assign(content.attributes, {
    AXRows: () => rows,
    AXColumns: columns,
    AXVisibleRows: () => rows.slice(Math.floor(-content.frame[1] / 20), Math.ceil((frame[3] - content.frame[1]) / 20)),
  });
  area.attributes.AXContents = [content];
  area.attributes.AXVerticalScrollBar = area.add("AXScrollBar", {
    frame: [frame[2] - 12, 0, 12, frame[3]],
    attributes: { AXValue: () => -content.frame[1] / travel },
    setters: { AXValue: (part) => content.frame[1] = -Math.round(part * travel) },
  });
  return content;
}
