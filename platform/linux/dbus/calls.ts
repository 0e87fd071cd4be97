import type { Deadline } from "../../deadline.ts";
import { DBusError, type MethodCall } from "./types.ts";

/** Enough to keep a peer busy, and few enough that it is not left with a backlog when a deadline passes. */
const MAX_IN_FLIGHT = 256;

interface Lane {
  destination: string | undefined;
  inFlight: number;
  /** A queue, linked through `Call.next`. */
  first?: Call;
  last?: Call;
}

interface Group {
  calls: Set<Call>;
  stopTimer(): void;
}

interface Call {
  request: MethodCall;
  deadline: Deadline;
  lane: Lane;
  serial: number;
  settled: boolean;
  next: Call | undefined;
  resolve(values: unknown[]): void;
  reject(error: unknown): void;
}

/** The calls that await a reply. Each destination has its own window, so one that is frozen holds up no other. */
export class Calls {
  private readonly sent = new Map<number, Call>();
  private readonly lanes = new Map<string | undefined, Lane>();
  /** Thousands of calls share a deadline, and so one timer. */
  private readonly groups = new Map<Deadline, Group>();

  constructor(private readonly send: (request: MethodCall) => number) {}

  start(request: MethodCall, deadline: Deadline): Promise<unknown[]> {
    return new Promise((resolve, reject) => {
      if (deadline.expired) return reject(deadline.error(`calling ${request.member}`));
      let lane = this.lanes.get(request.destination);
      if (!lane) this.lanes.set(request.destination, lane = { destination: request.destination, inFlight: 0 });
      const call: Call = { request, deadline, lane, serial: 0, settled: false, next: undefined, resolve, reject };
      this.groupOf(deadline).calls.add(call);
      if (lane.last) lane.last.next = call;
      else lane.first = call;
      lane.last = call;
      this.advance(lane);
    });
  }

  /** Whether a whole window of calls is on its way, so that more replies are about to come. */
  get saturated(): boolean {
    return this.sent.size >= MAX_IN_FLIGHT;
  }

  succeed(serial: number, signature: string, body: () => unknown[]): void {
    const call = this.sent.get(serial);
    if (!call) return;
    const { returns, member } = call.request;
    if (returns === undefined || returns === signature) call.resolve(body());
    else call.reject(DBusError.standard("InvalidSignature", `${member} answered "${signature}" and not "${returns}"`));
    this.forget(call);
    this.advance(call.lane);
  }

  fail(serial: number, error: DBusError): void {
    const call = this.sent.get(serial);
    if (call) this.abandon([call], error);
  }

  failAll(error: DBusError): void {
    this.abandon([...this.groups.values()].flatMap(({ calls }) => [...calls]), error);
  }

  private groupOf(deadline: Deadline): Group {
    let group = this.groups.get(deadline);
    if (!group) {
      const calls = new Set<Call>();
      const stopTimer = deadline.onExpiry(() => {
        const expired = [...calls];
        this.abandon(expired, deadline.error(`waiting for the answer to ${expired[0]?.request.member}`));
      });
      this.groups.set(deadline, group = { calls, stopTimer });
    }
    return group;
  }

  private transmit(call: Call): void {
    try {
      call.serial = this.send(call.request);
    } catch (error) {
      call.reject(error);
      return this.forget(call);
    }
    call.lane.inFlight++;
    this.sent.set(call.serial, call);
  }

  private abandon(calls: readonly Call[], error: unknown): void {
    for (const call of calls) {
      call.reject(error);
      this.forget(call);
    }
    for (const { lane } of calls) this.advance(lane);
  }

  private forget(call: Call): void {
    const { lane, deadline } = call;
    call.settled = true;
    if (this.sent.delete(call.serial)) lane.inFlight--;

    const group = this.groups.get(deadline);
    if (group?.calls.delete(call) && group.calls.size === 0) {
      group.stopTimer();
      this.groups.delete(deadline);
    }
  }

  private advance(lane: Lane): void {
    while (lane.first && lane.inFlight < MAX_IN_FLIGHT) {
      const call = lane.first;
      lane.first = call.next;
      call.next = undefined;
      if (!lane.first) lane.last = undefined;
      if (!call.settled) this.transmit(call);
    }
    if (lane.inFlight === 0 && this.lanes.get(lane.destination) === lane) this.lanes.delete(lane.destination);
  }
}
