import assert from "node:assert/strict";
import { refIn } from "../../conformance/subject.ts";
import { Sandbox, startDesktop } from "../../support/mod.ts";
import { clientOf, failure, PATIENT } from "./rig.ts";

const LETTERS = [..."abcdefgh"];
const ROUNDS = 5;

const keyOf = (letter) => `f${LETTERS.indexOf(letter) + 2}`;

Deno.test("eight agents share one desktop", async () => {
  await using desktop = await startDesktop();
  const apps = [await desktop.fixture("gtk3"), await desktop.fixture("qt6")];
  const agents = await Promise.all(LETTERS.map(async (letter, index) => {
    const session = index < 4 ? undefined : (await desktop.cli.ok("session", "start")).session_id;
    const client = clientOf(desktop, { agent_id: letter, session });
    const view = await client.read({ window_id: apps[index % 2].windowId, ...PATIENT });
    return { letter, client, press: refIn(view, "button", "Press") };
  }));

  const turns = [];
  await Promise.all(agents.map(async ({ letter, client, press }) => {
    for (let round = 0; round < ROUNDS; round++) {
      await client.click({ ref_id: press, ...PATIENT });
      // With no scope, each goes to its own agent's window. The key needs the focus, for which all eight compete.
      await client.type({ ref_id: "textfield:Notes", text: letter, ...PATIENT });
      await client.press({ combo: keyOf(letter), ...PATIENT });
      turns.push(letter);
    }
  }));

  for (const [index, app] of apps.entries()) {
    const own = LETTERS.filter((_, at) => at % 2 === index).flatMap((letter) => Array(ROUNDS).fill(letter));
    const keys = own.map((letter) => keyOf(letter)).sort();
    const functionKeys = (state) => state.keys.filter((key) => /^f\d$/.test(key)).sort();
    const state = await app.until((state) => functionKeys(state).length >= own.length);
    assert.deepEqual([state.presses, [...state.notes].sort(), functionKeys(state)], [own.length, own, keys]);
  }
  const lastToBegin = Math.max(...LETTERS.map((letter) => turns.indexOf(letter)));
  const firstToEnd = Math.min(...LETTERS.map((letter) => turns.lastIndexOf(letter)));
  assert.ok(lastToBegin < firstToEnd, `One agent finished while another had had no turn: ${turns.join("")}`);
  await failure(agents[4].client.click({ ref_id: agents[6].press }), "SNAPSHOT_NOT_FOUND");
  assert.equal((await desktop.cli.ok("ledger", "show", "--action", "click", "--limit", 1000)).rows.length, 8 * ROUNDS);
});

Deno.test("eight private desktops share one state root", async () => {
  await using owner = new Sandbox();
  await using running = new AsyncDisposableStack();
  const env = { HOME: owner.home, AGENT_DESKTOP_HOME: owner.stateRoot };
  const started = await Promise.allSettled(LETTERS.map(async (name) => {
    const desktop = running.use(await startDesktop({ name, env, args: ["--size=1000x700", "--timeout-ms=60000"] }));
    const [app, client] = [await desktop.fixture("gtk3"), clientOf(desktop)];
    return { name, app, client, press: refIn(await client.read({ app: app.app, ...PATIENT }), "button", "Press") };
  }));
  const desktops = started.map(({ value, reason }) => value ?? assert.fail(reason));

  await Promise.all(desktops.map(async ({ name, client, press }, index) => {
    await client.clipboardSet({ text: name, ...PATIENT });
    await client.type({ ref_id: "textfield:Name", text: name, interval_ms: 1, ...PATIENT });
    for (let round = 0; round <= index; round++) await client.click({ ref_id: press, ...PATIENT });
    await failure(client.click({ ref_id: desktops.at(index - 1).press }), "SNAPSHOT_NOT_FOUND");
  }));
  for (const [index, { name, app, client }] of desktops.entries()) {
    await app.becomes({ name, presses: index + 1 });
    assert.equal((await client.clipboardGet(PATIENT)).text, name);
  }
  const [{ client }] = desktops;
  await client.ledgerVerify();
  const { rows } = await client.ledgerShow({ action: "click", limit: 1000 });
  assert.equal(
    rows.map(({ desktop }) => desktop).sort().join(""),
    LETTERS.map((name, at) => name.repeat(at + 1)).join(""),
  );
});
