/** The core events that we read, and those that we send. */
import { pair, quad, u32, wordsAt } from "./wire.ts";

export const EventType = {
  KeyPress: 2,
  KeyRelease: 3,
  ButtonPress: 4,
  ButtonRelease: 5,
  MotionNotify: 6,
  EnterNotify: 7,
  LeaveNotify: 8,
  FocusIn: 9,
  FocusOut: 10,
  VisibilityNotify: 15,
  CreateNotify: 16,
  DestroyNotify: 17,
  UnmapNotify: 18,
  MapNotify: 19,
  ReparentNotify: 21,
  ConfigureNotify: 22,
  CirculateNotify: 26,
  PropertyNotify: 28,
  SelectionClear: 29,
  SelectionRequest: 30,
  SelectionNotify: 31,
  ClientMessage: 33,
  GenericEvent: 35,
} as const;

export interface SelectionRequest {
  kind: "selection-request";
  time: number;
  owner: number;
  requestor: number;
  selection: number;
  target: number;
  property: number;
}

export type XEvent =
  /** A window was mapped, unmapped, moved, restacked or destroyed. `shown`: as an ordinary window, not a popup. */
  | { kind: "structure"; window: number; destroyed: boolean; shown: boolean }
  | { kind: "property"; window: number; name: number; time: number; deleted: boolean }
  | { kind: "selection-clear"; owner: number }
  | SelectionRequest
  | { kind: "selection-notify"; requestor: number; property: number }
  | { kind: "message"; window: number; type: number; data: number[] }
  | { kind: "extension"; type: number; packet: DataView };

export function parseEvent(packet: DataView): XEvent {
  const type = packet.getUint8(0) & 0x7f;
  const word = (index: number): number => u32(packet, 4 * index);
  switch (type) {
    case EventType.MapNotify:
    case EventType.ReparentNotify: {
      const overrideRedirect = packet.getUint8(type === EventType.MapNotify ? 12 : 20);
      return { kind: "structure", window: word(2), destroyed: false, shown: !overrideRedirect };
    }
    case EventType.DestroyNotify:
    case EventType.UnmapNotify:
    case EventType.ConfigureNotify:
    case EventType.CirculateNotify:
      return { kind: "structure", window: word(2), destroyed: type === EventType.DestroyNotify, shown: false };
    case EventType.PropertyNotify:
      return { kind: "property", window: word(1), name: word(2), time: word(3), deleted: packet.getUint8(16) === 1 };
    case EventType.SelectionClear:
      return { kind: "selection-clear", owner: word(2) };
    case EventType.SelectionRequest:
      return {
        kind: "selection-request",
        time: word(1),
        owner: word(2),
        requestor: word(3),
        selection: word(4),
        target: word(5),
        property: word(6),
      };
    case EventType.SelectionNotify:
      return { kind: "selection-notify", requestor: word(2), property: word(5) };
    case EventType.ClientMessage:
      return { kind: "message", window: word(1), type: word(2), data: wordsAt(packet, 12, 5) };
    default:
      return { kind: "extension", type, packet };
  }
}

export function ClientMessage(window: number, type: number, data: readonly number[]): number[] {
  return [quad(EventType.ClientMessage, 32), window, type, ...data];
}

export function SelectionNotify({ time, requestor, selection, target }: SelectionRequest, property: number): number[] {
  return [EventType.SelectionNotify, time, requestor, selection, target, property];
}

export function VisibilityUnobscured(window: number): number[] {
  return [EventType.VisibilityNotify, window, 0];
}

const NotifyNonlinear = 3;

export function FocusEvent(type: number, window: number): number[] {
  return [quad(type, NotifyNonlinear), window];
}

/** What key, button, motion and crossing events share. */
export interface EventPlace {
  time: number;
  root: number;
  window: number;
  rootX: number;
  rootY: number;
  x: number;
  y: number;
  state: number;
}

function placed(head: number, place: EventPlace, lastBytes: number): number[] {
  const { time, root, window, rootX, rootY, x, y, state } = place;
  return [head, time, root, window, 0, pair(rootX, rootY), pair(x, y), pair(state, lastBytes)];
}

/** `detail` is the keycode or the button. */
export function DeviceEvent(type: number, detail: number, place: EventPlace): number[] {
  const sameScreen = 1;
  return placed(quad(type, detail), place, sameScreen);
}

export function CrossingEvent(type: number, place: EventPlace): number[] {
  const normalModeOnSameScreen = 2 << 8;
  return placed(quad(type, NotifyNonlinear), place, normalModeOnSameScreen);
}
