/** A classic menu bar, read from its HMENU: UI Automation shows a menu's items only while it is open. */
import type { Deadline } from "../../deadline.ts";
import { DesktopError, elementGone } from "../../errors.ts";
import type { UiNode } from "../../node.ts";
import type { Plan } from "../../plan.ts";
import type { State, Trait } from "../../roles.ts";
import { those } from "../../shared/nodes.ts";
import type { Intent } from "../../tree.ts";
import * as win from "../bindings/constants.ts";
import { user32 } from "../bindings/libraries.ts";
import { addressOf, allocate, fromWide, MAKELPARAM } from "../bindings/memory.ts";
import { MENUITEMINFOW } from "../bindings/structs.ts";
import type { Element, Reading } from "../element.ts";
import { hasStyle, type Hwnd, isEnabled, queryRect } from "../hwnd.ts";
import { shortcutFrom } from "../keys.ts";
import { drain, post, send } from "../messages.ts";
import { withoutMnemonic } from "./labels.ts";

const LABEL_UNITS = 512;

interface Item {
  name: string;
  shortcut: string | undefined;
  command: number;
  submenu: bigint;
  type: number;
  state: number;
}

function itemAt(menu: bigint, position: number): Item | undefined {
  const text = allocate(LABEL_UNITS * 2);
  const fMask = win.MIIM_FTYPE | win.MIIM_STATE | win.MIIM_ID | win.MIIM_SUBMENU | win.MIIM_STRING;
  const request = { fMask, dwTypeData: addressOf(text), cch: LABEL_UNITS };
  const info = MENUITEMINFOW.query((out) => user32().GetMenuItemInfoW(menu, position, 1, out), request);
  if (!info) return undefined;
  const [label = "", keys = ""] = fromWide(text).split("\t");
  return {
    name: withoutMnemonic(label),
    shortcut: shortcutFrom(keys),
    command: info.wID,
    submenu: info.hSubMenu,
    type: info.fType,
    state: info.fState,
  };
}

async function readItems(parent: UiNode, hwnd: Hwnd, menu: bigint, reading: Reading): Promise<void> {
  const count = user32().GetMenuItemCount(menu);
  for (let position = 0; position < count && reading.hasRoom(parent); position++) {
    const item = itemAt(menu, position);
    if (item && !(item.type & win.MFT_SEPARATOR)) {
      parent.children.push(await new MenuItem(hwnd, menu, position, item.command).read(reading));
    }
  }
}

export class MenuBar implements Element {
  readonly key: string;

  private constructor(private readonly hwnd: Hwnd) {
    this.key = `menubar:${hwnd}`;
  }

  /** Undefined when the window has none, or one whose labels the app draws itself. */
  static of(hwnd: Hwnd): MenuBar | undefined {
    return !hasStyle(hwnd, win.WS_CHILD) && itemAt(user32().GetMenu(hwnd), 0)?.name ? new MenuBar(hwnd) : undefined;
  }

  async read(reading: Reading): Promise<UiNode> {
    const node = reading.node(this, { role: "menu", name: "", states: new Set(["menubar"]) });
    if (reading.extent !== "node") await readItems(node, this.hwnd, user32().GetMenu(this.hwnd), reading);
    return node;
  }

  plan(): Promise<undefined> {
    return Promise.resolve(undefined);
  }
}

class MenuItem implements Element {
  readonly key: string;

  constructor(
    private readonly hwnd: Hwnd,
    private readonly menu: bigint,
    private readonly position: number,
    private readonly command: number,
  ) {
    this.key = `menu:${hwnd}:${menu}:${position}:${command}`;
  }

  async read(reading: Reading): Promise<UiNode> {
    const { hwnd, menu, position } = this;
    const { name, shortcut, submenu, state, type } = this.#item();
    const onBar = menu === user32().GetMenu(hwnd);
    const states = those<State | Trait>({
      hidden: !onBar,
      disabled: state & win.MFS_DISABLED || !isEnabled(hwnd),
      checked: state & win.MFS_CHECKED,
      checkable: state & win.MFS_CHECKED || type & win.MFT_RADIOCHECK,
      haspopup: submenu !== 0n,
    });
    const bounds = onBar ? queryRect((out) => user32().GetMenuItemRect(hwnd, menu, position, out)) : undefined;
    const node = reading.node(this, {
      role: "menuitem",
      name,
      states: new Set(states),
      shortcut,
      bounds,
      actions: ["Click"],
    });
    if (submenu !== 0n && reading.extent === "all") {
      await this.#refresh(submenu, reading.deadline);
      await readItems(node, hwnd, submenu, reading);
    }
    return node;
  }

  plan(_node: UiNode, { kind }: Intent): Promise<Plan | undefined> {
    if (kind !== "click" && kind !== "toggle" || this.#item().submenu !== 0n) return Promise.resolve(undefined);
    return Promise.resolve({
      label: "win32.WM_COMMAND",
      deliver: async (deadline) => {
        if (this.#item().state & win.MFS_DISABLED || !isEnabled(this.hwnd)) {
          throw new DesktopError("ACTION_FAILED", "The menu item is disabled", { delivery: "not_delivered" });
        }
        post(this.hwnd, win.WM_COMMAND, MAKELPARAM(this.command, 0), 0);
        await drain(this.hwnd, deadline);
      },
    });
  }

  /** Apps tick, disable and fill a menu's items only when they are told that it is about to open. */
  async #refresh(submenu: bigint, deadline: Deadline): Promise<void> {
    if (isEnabled(this.hwnd)) {
      await send(this.hwnd, win.WM_INITMENUPOPUP, submenu, MAKELPARAM(this.position, 0), deadline);
    }
  }

  #item(): Item {
    const item = itemAt(this.menu, this.position);
    if (item?.command !== this.command) throw elementGone("its menu has changed");
    return item;
  }
}
