import assert from "node:assert/strict";
import { once } from "node:events";
import { Deadline } from "../deadline.ts";
import { screenPoint } from "../geometry.ts";
import { Lender, toRaise } from "./loan.ts";

const NEVER_IDLE_MS = 3_600_000;

function fakeSeat() {
  const state = { inputAt: -1e9, sentAt: -Infinity, pressing: false, pointer: screenPoint(1, 2), restored: 0 };
  const seat = {
    echoMs: 5,
    idleMs: () => performance.now() - state.inputAt,
    sentAt: () => state.sentAt,
    personIsPressing: () => state.pressing,
    pointer: () => state.pointer,
    movePointer(to) {
      state.pointer = to;
      state.inputAt = state.sentAt = performance.now();
    },
    rememberWindows: () => () => Promise.resolve(void state.restored++),
  };
  return { state, seat, lender: new Lender(seat) };
}

const refused = (lender) =>
  assert.rejects(
    lender.borrow(NEVER_IDLE_MS, Deadline.after(30)),
    ({ options }) => options.details.kind === "person_active",
  );

Deno.test("a person who is typing or holding a button is not borrowed from", async () => {
  const { state, lender } = fakeSeat();
  state.pressing = true;
  await refused(lender);
  Object.assign(state, { pressing: false, inputAt: performance.now() });
  await refused(lender);
});

Deno.test("a loan is given back, and its own input does not delay the next", async () => {
  const { state, seat, lender } = fakeSeat();
  for (const restored of [1, 2]) {
    const loan = await lender.borrow(NEVER_IDLE_MS, Deadline.after(0));
    seat.movePointer(screenPoint(50, 60));
    await loan.giveBack(Deadline.after(1000));
    assert.deepEqual([state.pointer, state.restored, loan.interrupted.aborted], [screenPoint(1, 2), restored, false]);
  }
});

Deno.test("the person's input interrupts a loan, and the next one waits for them", async () => {
  const { state, seat, lender } = fakeSeat();
  const loan = await lender.borrow(NEVER_IDLE_MS, Deadline.after(0));
  seat.movePointer(screenPoint(50, 60));
  const typing = setInterval(() => state.inputAt = performance.now(), 5);
  await once(loan.interrupted, "abort");
  clearInterval(typing);
  await loan.giveBack(Deadline.after(1000));
  await refused(lender);
});

Deno.test("only the windows that were overtaken are raised, from the back", () => {
  assert.deepEqual(toRaise(["a", "b", "gone", "c", "d"], ["new", "c", "a", "b", "d"]), ["b", "a"]);
  assert.deepEqual(toRaise(["a", "b"], ["a", "b"]), []);
});
