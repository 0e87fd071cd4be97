import { DesktopError } from "../../errors.ts";
import { SelectionNotify, type SelectionRequest, type XEvent } from "./bindings/events.ts";
import {
  ChangeProperty,
  ChangeWindowAttributes,
  DestroyWindow,
  GetSelectionOwner,
  InternAtom,
  None,
  SendEvent,
  SetSelectionOwner,
} from "./bindings/xproto.ts";
import { createHiddenWindow, serverTime } from "./clock.ts";
import type { Connection } from "./connection.ts";
import { WINDOW_EVENTS } from "./window_list.ts";

/** Anything larger goes in pieces of this size, by ICCCM's INCR. */
const PIECE_BYTES = 60 * 1024;

interface Transfer {
  request: SelectionRequest;
  rest: Uint8Array;
}

/** Serves the clipboard until another client takes it and the transfers under way have ended. */
export class SelectionOwner {
  private readonly window: number;
  private readonly listening: Disposable;
  private readonly transfers = new Set<Transfer>();
  private owned = true;

  private constructor(
    private readonly x: Connection,
    private readonly offers: Map<number, Uint8Array>,
    private readonly since: number,
    private readonly awake: Disposable,
  ) {
    this.window = createHiddenWindow(x);
    this.listening = x.listen((event) => this.notice(event));
    x.closed.addEventListener("abort", this.lose);
  }

  static async take(x: Connection, offers: Map<string, Uint8Array>, stayAwake: () => Disposable): Promise<void> {
    const [time, byAtom] = await Promise.all([
      serverTime(x),
      Promise.all([...offers].map(async ([format, bytes]) => [await x.send(InternAtom(format)), bytes] as const)),
    ]);
    const owner = new SelectionOwner(x, new Map(byAtom), time, stayAwake());
    // The server tells a client nothing when its own next window takes over, so we let go first.
    x.post(SetSelectionOwner(None, x.atoms.CLIPBOARD, time), SetSelectionOwner(owner.window, x.atoms.CLIPBOARD, time));
    if (await x.send(GetSelectionOwner(x.atoms.CLIPBOARD)) === owner.window) return;
    owner.lose();
    throw new DesktopError("ACTION_FAILED", "Another app took the clipboard at the same moment");
  }

  private notice(event: XEvent): void {
    if (event.kind === "selection-request" && event.owner === this.window) this.answer(event);
    if (event.kind === "selection-clear" && event.owner === this.window) this.lose();
    for (const transfer of this.transfers) {
      const { requestor, property } = transfer.request;
      if (!("window" in event) || event.window !== requestor) continue;
      if (event.kind === "property" && event.deleted && event.name === property) this.sendPiece(transfer);
      if (event.kind === "structure" && event.destroyed) this.end(transfer);
    }
  }

  private answer(asked: SelectionRequest): void {
    const { x } = this;
    // A client from before ICCCM names no property.
    const request = { ...asked, property: asked.property || asked.target };
    const { requestor, property, target } = request;
    const { TARGETS, TIMESTAMP, ATOM, INTEGER, INCR } = x.atoms;
    const bytes = this.offers.get(target);
    const reply = (type: number, value: Uint8Array | number[]): void =>
      x.post(
        ChangeProperty(requestor, property, type, value),
        SendEvent(requestor, SelectionNotify(request, property)),
      );
    for (const old of this.transfers) {
      if (old.request.requestor === requestor && old.request.property === property) this.transfers.delete(old);
    }
    if (target === TARGETS) reply(ATOM, [TARGETS, TIMESTAMP, ...this.offers.keys()]);
    else if (target === TIMESTAMP) reply(INTEGER, [this.since]);
    else if (!bytes) x.post(SendEvent(requestor, SelectionNotify(request, None)));
    else if (bytes.length <= PIECE_BYTES) reply(target, bytes);
    else {
      this.transfers.add({ request, rest: bytes });
      x.post(ChangeWindowAttributes(requestor, { eventMask: WINDOW_EVENTS }));
      reply(INCR, [bytes.length]);
    }
  }

  /** An empty piece ends the transfer. */
  private sendPiece(transfer: Transfer): void {
    const { request: { requestor, property, target }, rest } = transfer;
    this.x.post(ChangeProperty(requestor, property, target, rest.subarray(0, PIECE_BYTES)));
    transfer.rest = rest.subarray(PIECE_BYTES);
    if (rest.length === 0) this.end(transfer);
  }

  private end(transfer?: Transfer): void {
    if (transfer) this.transfers.delete(transfer);
    if (this.owned || this.transfers.size > 0) return;
    this.listening[Symbol.dispose]();
    this.x.post(DestroyWindow(this.window));
  }

  private readonly lose = (): void => {
    if (!this.owned) return;
    this.owned = false;
    this.x.closed.removeEventListener("abort", this.lose);
    this.awake[Symbol.dispose]();
    this.end();
  };
}
