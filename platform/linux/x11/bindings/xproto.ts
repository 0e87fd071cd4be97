/** The core protocol's requests, under the names that X11/Xproto.h gives them. */
import { type Box, boxAt, boxWords, bytesOfWords, i16, pair, quad, type Request, u16, u32, wordsAt } from "./wire.ts";

export const None = 0;
export const PointerRoot = 1;
export const CurrentTime = 0;

export const EventMask = {
  VisibilityChange: 1 << 16,
  StructureNotify: 1 << 17,
  SubstructureNotify: 1 << 19,
  SubstructureRedirect: 1 << 20,
  PropertyChange: 1 << 22,
} as const;

export const ModMask = {
  Shift: 1,
  Lock: 2,
  Control: 4,
  Mod1: 8,
  Mod2: 16,
  Mod4: 64,
  Mod5: 128,
  Button1: 256,
  AnyButton: 0x1f00,
} as const;
export const StackMode = { Above: 0, Below: 1 } as const;
export const WmState = { Normal: 1, Iconic: 3 } as const;

export const Gravity = { NorthWest: 1, Static: 10 } as const;

/** From ICCCM's WM_SIZE_HINTS. */
export function gravityOf(sizeHints: readonly number[]): number | undefined {
  const PWinGravity = 1 << 9;
  return (sizeHints[0] ?? 0) & PWinGravity ? sizeHints[17] : undefined;
}

const utf8 = new TextEncoder();

/** The bits of a value list, in ascending order as the protocol wants them. */
const WINDOW_VALUES = { backPixmap: 1, backPixel: 2, overrideRedirect: 512, eventMask: 2048 };
const CONFIGURE_VALUES = { x: 1, y: 2, width: 4, height: 8, sibling: 32, stackMode: 64 };

export type Values<Bits> = { [Name in keyof Bits]?: number };

export function valueList<Bits extends Record<string, number>>(bits: Bits, values: Values<Bits>): number[] {
  const given = Object.keys(bits).filter((name) => values[name] !== undefined);
  return [given.reduce((mask, name) => mask | bits[name]!, 0), ...given.map((name) => values[name]!)];
}

export function core<T = void>(
  name: string,
  major: number,
  minor: number,
  words: readonly number[],
  rest?: Pick<Request<T>, "tail" | "parse" | "bulky">,
): Request<T> {
  return { name, major, minor, words, ...rest };
}

export function CreateWindow(id: number, parent: number, box: Box, values: Values<typeof WINDOW_VALUES>): Request {
  // Depth, class and visual are all CopyFromParent.
  return core("CreateWindow", 1, 0, [id, parent, ...boxWords(box), 0, 0, ...valueList(WINDOW_VALUES, values)]);
}

export function ChangeWindowAttributes(window: number, values: Values<typeof WINDOW_VALUES>): Request {
  return core("ChangeWindowAttributes", 2, 0, [window, ...valueList(WINDOW_VALUES, values)]);
}

export interface WindowAttributes {
  inputOnly: boolean;
  viewable: boolean;
  overrideRedirect: boolean;
}

export function GetWindowAttributes(window: number): Request<WindowAttributes> {
  return core("GetWindowAttributes", 3, 0, [window], {
    parse: (r) => ({ inputOnly: u16(r, 12) === 2, viewable: r.getUint8(26) === 2, overrideRedirect: !!r.getUint8(27) }),
  });
}

export const DestroyWindow = (window: number): Request => core("DestroyWindow", 4, 0, [window]);
export const MapWindow = (window: number): Request => core("MapWindow", 8, 0, [window]);
export const UnmapWindow = (window: number): Request => core("UnmapWindow", 10, 0, [window]);

export function ConfigureWindow(window: number, values: Values<typeof CONFIGURE_VALUES>): Request {
  return core("ConfigureWindow", 12, 0, [window, ...valueList(CONFIGURE_VALUES, values)]);
}

export function GetGeometry(drawable: number): Request<Box & { depth: number; border: number }> {
  return core("GetGeometry", 14, 0, [drawable], {
    parse: (r) => ({ ...boxAt(r, 12), depth: r.getUint8(1), border: u16(r, 20) }),
  });
}

/** Children are listed from the bottom up. */
export function QueryTree(window: number): Request<{ parent: number; children: number[] }> {
  return core("QueryTree", 15, 0, [window], {
    parse: (r) => ({ parent: u32(r, 12), children: wordsAt(r, 32, u16(r, 16)) }),
  });
}

export function InternAtom(name: string): Request<number> {
  const tail = utf8.encode(name);
  return core("InternAtom", 16, 0, [tail.length], { tail, parse: (r) => u32(r, 8) });
}

export function GetAtomName(atom: number): Request<string> {
  return core("GetAtomName", 17, 0, [atom], {
    parse: (r) => new TextDecoder().decode(new Uint8Array(r.buffer, 32, u16(r, 8))),
  });
}

/** Bytes are stored in format 8, and an array of numbers in format 32. */
export function ChangeProperty(window: number, name: number, type: number, value: Uint8Array | number[]): Request {
  const [format, tail] = Array.isArray(value) ? [32, bytesOfWords(value)] : [8, value];
  return core("ChangeProperty", 18, 0, [window, name, type, format, value.length], { tail });
}

export interface Property {
  /** `None` when the window has no such property. */
  type: number;
  bytes: Uint8Array;
  words: number[];
}

const SMALL_PROPERTY_WORDS = 4096;
const WHOLE_PROPERTY_WORDS = 0x1fffffff;

/** `take` reads it whatever its size, and deletes it. */
export function GetProperty(window: number, name: number, mode: "peek" | "take" = "peek"): Request<Property> {
  const take = mode === "take";
  return core(
    "GetProperty",
    20,
    Number(take),
    [window, name, 0, 0, take ? WHOLE_PROPERTY_WORDS : SMALL_PROPERTY_WORDS],
    {
      bulky: take,
      parse: (r) => {
        const [format, count] = [r.getUint8(1), u32(r, 16)];
        const bytes = new Uint8Array(r.buffer, 32, count * format / 8);
        return { type: u32(r, 8), bytes, words: format === 32 ? wordsAt(r, 32, count) : [] };
      },
    },
  );
}

export function SetSelectionOwner(owner: number, selection: number, time: number): Request {
  return core("SetSelectionOwner", 22, 0, [owner, selection, time]);
}

export function GetSelectionOwner(selection: number): Request<number> {
  return core("GetSelectionOwner", 23, 0, [selection], { parse: (r) => u32(r, 8) });
}

export function ConvertSelection(requestor: number, selection: number, target: number, property: number): Request {
  return core("ConvertSelection", 24, 0, [requestor, selection, target, property, CurrentTime]);
}

/** With no mask, the event goes to the client that made the window, whatever it selected. */
export function SendEvent(destination: number, event: readonly number[], mask = 0): Request {
  return core("SendEvent", 25, 0, [destination, mask, ...event, ...new Array(8 - event.length).fill(0)]);
}

const [AnyKey, GrabModeSync, GrabModeAsync] = [0, 0, 1];
export const ReplayKeyboard = 5;

/** Any key with these modifiers, freezing the keyboard until `AllowEvents`. */
export function GrabKey(window: number, modifiers: number): Request {
  return core("GrabKey", 33, 0, [window, pair(modifiers, quad(AnyKey, GrabModeAsync)), GrabModeSync]);
}

export function UngrabKey(window: number, modifiers: number): Request {
  return core("UngrabKey", 34, AnyKey, [window, modifiers]);
}

export const AllowEvents = (mode: number): Request => core("AllowEvents", 35, mode, [CurrentTime]);
export const GrabServer = (): Request => core("GrabServer", 36, 0, []);
export const UngrabServer = (): Request => core("UngrabServer", 37, 0, []);

/** `state` holds the modifiers and the buttons that are down. */
export function QueryPointer(window: number): Request<{ x: number; y: number; state: number }> {
  return core("QueryPointer", 38, 0, [window], { parse: (r) => ({ x: i16(r, 16), y: i16(r, 18), state: u16(r, 24) }) });
}

/** `child` is the mapped child of `to` that takes input at that point. */
export function TranslateCoordinates(
  from: number,
  to: number,
  x: number,
  y: number,
): Request<{ child: number; x: number; y: number }> {
  return core("TranslateCoordinates", 40, 0, [from, to, pair(x, y)], {
    parse: (r) => ({ child: u32(r, 8), x: i16(r, 12), y: i16(r, 14) }),
  });
}

export function SetInputFocus(window: number, revertTo = PointerRoot): Request {
  return core("SetInputFocus", 42, revertTo, [window, CurrentTime]);
}

export function GetInputFocus(): Request<{ focus: number; revertTo: number }> {
  return core("GetInputFocus", 43, 0, [], { parse: (r) => ({ focus: u32(r, 8), revertTo: r.getUint8(1) }) });
}

/** The keycodes that are down. */
export function QueryKeymap(): Request<number[]> {
  return core("QueryKeymap", 44, 0, [], {
    parse: (r) =>
      Array.from({ length: 256 }, (_, code) => code).filter((code) => r.getUint8(8 + (code >> 3)) >> (code & 7) & 1),
  });
}

export function QueryExtension(name: string): Request<{ opcode: number; firstEvent: number } | undefined> {
  const tail = utf8.encode(name);
  return core("QueryExtension", 98, 0, [tail.length], {
    tail,
    parse: (r) => r.getUint8(8) ? { opcode: r.getUint8(9), firstEvent: r.getUint8(10) } : undefined,
  });
}

export function ChangeKeyboardMapping(keycode: number, keysyms: readonly number[]): Request {
  return core("ChangeKeyboardMapping", 100, 1, [quad(keycode, keysyms.length), ...keysyms]);
}

/** Item n is the logical button that physical button n + 1 gives. */
export function GetPointerMapping(): Request<number[]> {
  return core("GetPointerMapping", 117, 0, [], {
    parse: (r) => Array.from(new Uint8Array(r.buffer, 32, r.getUint8(1))),
  });
}
