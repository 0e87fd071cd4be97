/** List boxes and combo boxes, and their entries. */
import type { Deadline } from "../../deadline.ts";
import { elementGone } from "../../errors.ts";
import { screenRect } from "../../geometry.ts";
import type { UiNode } from "../../node.ts";
import type { Plan } from "../../plan.ts";
import type { State, Trait } from "../../roles.ts";
import { those } from "../../shared/nodes.ts";
import { pickOption } from "../../shared/options.ts";
import type { Intent } from "../../tree.ts";
import * as win from "../bindings/constants.ts";
import { allocate, fromWide } from "../bindings/memory.ts";
import type { Element, Reading } from "../element.ts";
import { hasStyle, type Hwnd, inUnitsOf, isEnabled, outerBounds, queryRect } from "../hwnd.ts";
import { send } from "../messages.ts";
import { notifyParent } from "./notify.ts";

const PROTOCOLS = {
  listbox: {
    count: win.LB_GETCOUNT,
    current: win.LB_GETCURSEL,
    length: win.LB_GETTEXTLEN,
    text: win.LB_GETTEXT,
    choose: win.LB_SETCURSEL,
    chosen: [win.LBN_SELCHANGE],
    ownerDrawn: win.LBS_OWNERDRAWFIXED | win.LBS_OWNERDRAWVARIABLE,
    hasStrings: win.LBS_HASSTRINGS,
  },
  combobox: {
    count: win.CB_GETCOUNT,
    current: win.CB_GETCURSEL,
    length: win.CB_GETLBTEXTLEN,
    text: win.CB_GETLBTEXT,
    choose: win.CB_SETCURSEL,
    chosen: [win.CBN_SELENDOK, win.CBN_SELCHANGE],
    ownerDrawn: win.CBS_OWNERDRAWFIXED | win.CBS_OWNERDRAWVARIABLE,
    hasStrings: win.CBS_HASSTRINGS,
  },
};

/** Room for an entry that grows between asking its length and reading it: the message takes no size. */
const SPARE_UNITS = 4096;

export class List {
  readonly #protocol: (typeof PROTOCOLS)[keyof typeof PROTOCOLS];

  constructor(readonly hwnd: Hwnd, readonly kind: keyof typeof PROTOCOLS) {
    this.#protocol = PROTOCOLS[kind];
  }

  /** An owner-drawn list may hold its app's pointers in place of text. */
  get hasText(): boolean {
    return !hasStyle(this.hwnd, this.#protocol.ownerDrawn) || hasStyle(this.hwnd, this.#protocol.hasStrings);
  }

  get isMultiple(): boolean {
    return this.kind === "listbox" && hasStyle(this.hwnd, win.LBS_MULTIPLESEL | win.LBS_EXTENDEDSEL);
  }

  async textAt(index: number, deadline: Deadline): Promise<string | undefined> {
    const length = await send(this.hwnd, this.#protocol.length, index, 0, deadline);
    if (length < 0) return undefined;
    const text = allocate((length + SPARE_UNITS) * 2);
    if (this.hasText) await send(this.hwnd, this.#protocol.text, index, text, deadline);
    return fromWide(text);
  }

  current(deadline: Deadline): Promise<number> {
    return send(this.hwnd, this.#protocol.current, 0, 0, deadline);
  }

  async readEntries(parent: UiNode, reading: Reading): Promise<void> {
    const visibleOnly = reading.extent === "visible";
    if (visibleOnly && this.kind === "combobox") return;
    const count = await send(this.hwnd, this.#protocol.count, 0, 0, reading.deadline);
    const first = visibleOnly ? await send(this.hwnd, win.LB_GETTOPINDEX, 0, 0, reading.deadline) : 0;
    for (let index = first; index < count && reading.hasRoom(parent); index++) {
      const entry = await new ListEntry(this, index).read(reading);
      if (visibleOnly && entry.states.has("offscreen")) break;
      parent.children.push(entry);
    }
    if (!parent.cut && parent.children.length < count) parent.omitted = count - parent.children.length;
  }

  async planSelect(option: string, deadline: Deadline): Promise<Plan> {
    const count = await send(this.hwnd, this.#protocol.count, 0, 0, deadline);
    const options = [];
    for (let index = 0; index < count && options.at(-1)?.name !== option; index++) {
      options.push({ index, name: await this.textAt(index, deadline) ?? "" });
    }
    return this.planChoice(pickOption(options, option).index);
  }

  planChoice(index: number): Plan {
    return {
      label: `win32.${this.kind}.select`,
      deliver: async (deadline) => {
        if (this.isMultiple) {
          await send(this.hwnd, win.LB_SETSEL, 0, -1, deadline);
          await send(this.hwnd, win.LB_SETSEL, 1, index, deadline);
        } else await send(this.hwnd, this.#protocol.choose, index, 0, deadline);
        await notifyParent(this.hwnd, this.#protocol.chosen, deadline);
      },
    };
  }
}

class ListEntry implements Element {
  readonly key: string;

  constructor(private readonly list: List, private readonly index: number) {
    this.key = `entry:${list.hwnd}:${index}`;
  }

  async read(reading: Reading): Promise<UiNode> {
    const [{ list, index }, { deadline }] = [this, reading];
    const name = await list.textAt(index, deadline);
    if (name === undefined) throw elementGone("its list has become shorter");
    const inCombo = list.kind === "combobox";
    const place = inCombo ? undefined : await this.#place(deadline);
    const states = those<State | Trait>({
      item: true,
      selectable: true,
      selected: inCombo
        ? await list.current(deadline) === index
        : await send(list.hwnd, win.LB_GETSEL, index, 0, deadline) > 0,
      disabled: !isEnabled(list.hwnd),
      hidden: inCombo,
      offscreen: !inCombo && !place,
    });
    return reading.node(this, {
      role: "option",
      name,
      states: new Set(states),
      bounds: place,
      actions: ["Click", "Select", "ScrollTo"],
    });
  }

  plan(_node: UiNode, { kind }: Intent): Promise<Plan | undefined> {
    const { list, index } = this;
    if (kind === "click" || kind === "select") return Promise.resolve(list.planChoice(index));
    if (kind !== "scroll-to" || list.kind !== "listbox") return Promise.resolve(undefined);
    return Promise.resolve({
      label: "win32.LB_SETTOPINDEX",
      deliver: async (deadline) => void await send(list.hwnd, win.LB_SETTOPINDEX, index, 0, deadline),
    });
  }

  /** Undefined when it is scrolled out of view. */
  async #place(deadline: Deadline): Promise<UiNode["bounds"]> {
    const { hwnd } = this.list;
    const answer = allocate(16);
    await send(hwnd, win.LB_GETITEMRECT, this.index, answer, deadline);
    const [entry, outer, own] = [
      queryRect((out) => answer.copy(out)),
      outerBounds(hwnd),
      inUnitsOf(hwnd, () => outerBounds(hwnd)),
    ];
    if (!entry || !outer || !own || entry.x < 0 || entry.y < 0 || entry.x >= own.width || entry.y >= own.height) {
      return undefined;
    }
    const scale = outer.width / own.width;
    return screenRect(outer.x + entry.x * scale, outer.y + entry.y * scale, entry.width * scale, entry.height * scale);
  }
}
