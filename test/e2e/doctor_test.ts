import assert from "node:assert/strict";
import { Sandbox, startDesktop } from "../support/mod.ts";

const failing = (findings) => findings.filter(({ ok }) => !ok).map(({ check }) => check);

Deno.test("doctor, with no display", async (t) => {
  await using sandbox = new Sandbox();
  const { cli } = sandbox;

  await t.step("says what is missing, and how to mend each", async () => {
    await cli.ok("daemon", "start");
    const { healthy, checks } = await cli.with({ env: { PATH: sandbox.dir } }).ok("doctor");
    assert.deepEqual([healthy, failing(checks)], [false, ["accessibility_bus", "display", "private_desktops"]]);
    assert.ok(checks.every(({ ok, suggestion }) => ok || suggestion));
    assert.equal((await cli.ok("permissions")).accessibility.state, "denied");
    await cli.fails("PLATFORM_NOT_SUPPORTED", "permissions", "--guide");
  });

  await t.step("tests itself on a private desktop, and clears that away", async () => {
    const { self_test } = await cli.ok("doctor", "--self-test");
    assert.deepEqual(failing(self_test), []);
    assert.equal(self_test.find(({ check }) => check === "keyboard").detail, "Typed 5, and read 765 back");
    assert.deepEqual((await cli.ok("desktop", "list")).desktops, []);
  });
});

Deno.test("doctor, on a person's desktop", async (t) => {
  await using desktop = await startDesktop({ attended: true });
  const { cli } = desktop;

  await t.step("finds it healthy", async () => {
    assert.deepEqual(failing((await cli.ok("doctor")).checks), []);
    assert.equal((await cli.ok("permissions", "--request")).accessibility.state, "granted");
  });

  await t.step("fails the self-test at a capability that is refused, and still closes the calculator", async () => {
    await cli.ok("policy", "revoke", "screenshot");
    const { details } = await cli.fails("ACTION_FAILED", "doctor", "--self-test");
    assert.deepEqual(failing(details.self_test), ["screenshot"]);
    assert.deepEqual(await cli.ok("list-windows"), []);
  });
});
