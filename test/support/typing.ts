import assert from "node:assert/strict";
import type { Desktop } from "./desktop.ts";
import type { Person } from "./person.ts";
import { eventually } from "./wait.ts";

/**
 * Runs `work` while the person types from its start to its end. Every key must reach their window, which must be left
 * focused and in front, with the pointer where it was. The focus may leave for a moment, as it does for a new window.
 */
export async function whileTyping<T>(desktop: Desktop, person: Person, work: () => Promise<T>): Promise<T> {
  const pointer = async (): Promise<string> => (await desktop.xdotool("getmouselocation")).replace(/ screen:.*/, "");
  const before = await pointer();
  let [typed, done] = [person.state.typed, false];
  const typing = (async () => {
    while (!done) {
      await desktop.xdotool("type", "--delay", 100, "person ");
      typed += "person ";
    }
  })();
  const result = await work().finally(() => (done = true, typing));
  await person.becomes({ typed, active: true }, 10_000);
  await eventually(async () => {
    const stacking = await desktop.output("xprop", "-root", "_NET_CLIENT_LIST_STACKING");
    assert.equal(Number(stacking.match(/0x\w+$/)), Number(person.window), "the person's window is in front");
  }, 10_000);
  assert.equal(await pointer(), before);
  return result;
}
