import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { eventually, startDesktop } from "../../support/mod.ts";
import { allowBrowser, serveSite } from "./rig.ts";

const PASSWORD = "marker-hunter2";
const SLOW = ["--timeout-ms", 60_000];

/** The person types their password into the browser window that has their focus. */
async function signIn(desktop, site) {
  await eventually(async () => assert.match(await desktop.xdotool("getactivewindow", "getwindowname"), /^Journal/));
  await eventually(async () => {
    if (site.signIns === 0) await desktop.xdotool("key", "ctrl+a", "type", `${PASSWORD}\n`);
    await eventually(() => assert.ok(site.signIns > 0), 3000);
  });
}

async function publish(cli, site, text) {
  const address = `${site.url}posts/${site.posts.length + 1}`;
  await cli.ok("type", "textfield:Entry", text, ...SLOW);
  const expectations = ["--expect", `url=${address}`, "--expect", "page-url=/posts/"];
  const result = await cli.ok("click", "button:Save entry", ...expectations, ...SLOW);
  assert.equal(result.disposition.delivery, "delivered_verified");
  assert.deepEqual(result.expectations.map(({ outcome }) => outcome), ["became_true", "became_true"]);
  assert.equal(await (await fetch(address)).text(), text);
}

Deno.test("a login is made once, lasts through a restart, and is used without moving the person's focus", async (t) => {
  await using site = serveSite(PASSWORD);
  await using desktop = await startDesktop({ attended: true });
  allowBrowser(desktop);
  const { cli } = desktop;
  const person = await desktop.person();

  await t.step("a signed-out state stops a batch before it acts", () =>
    person.undisturbed(async () => {
      await cli.ok("browser", "open", site.url, "--profile", "work");
      const { state, evidence } = await cli.ok("browser", "login-state", "--signed-in", "heading:Alice");
      assert.deepEqual([state, evidence[0].kind], ["signed_out", "password_field"]);
      const steps = [
        { command: "browser login-state", args: { require: true } },
        { command: "click", args: { ref_id: "button:Enter" } },
      ];
      const { results } = await cli.ok("batch", JSON.stringify(steps), "--stop-on-error");
      assert.deepEqual(results.map(({ error }) => error?.details.kind), ["not_signed_in"]);
    }));

  await t.step("login waits for the person", async () => {
    const waiting = cli.run("browser", "login", site.url, "--profile", "work", ...SLOW);
    await signIn(desktop, site);
    const { data, stdout } = await waiting;
    assert.equal(data?.state, "signed_in", stdout);
    assert.ok(!stdout.includes(PASSWORD));
    await cli.ok("browser", "close");
    assert.throws(() => Deno.kill(data.tab.pid, 0));
    await person.takeFocus();
  });

  await t.step(
    "after a restart it is still signed in, and an anonymous fetch confirms a post",
    () =>
      person.undisturbed(async () => {
        await cli.ok("browser", "open", site.url, "--profile", "work");
        assert.equal((await cli.ok("browser", "login-state", "--signed-in", "heading:Alice")).state, "signed_in");
        assert.equal((await cli.ok("browser", "tabs")).tabs.length, 1);
        await publish(cli, site, "First entry é你好😀");
        assert.equal(site.signIns, 1);
      }),
  );

  await t.step("another profile has no such login", async () => {
    await cli.ok("browser", "open", site.url, "--headless");
    assert.equal((await cli.ok("browser", "login-state")).state, "signed_out");
    await cli.fails("AMBIGUOUS_TARGET", "browser", "close");
  });

  await t.step("a profile of another format is refused, and left alone", async () => {
    await cli.ok("browser", "close", "--profile", "work");
    const record = join(desktop.stateRoot, "browser", "profiles", "work", "profile.json");
    assert.equal(JSON.parse(Deno.readTextFileSync(record)).version, 1);
    Deno.writeTextFileSync(record, '{"version": 2}');
    const { details } = await cli.fails("ACTION_FAILED", "browser", "open", site.url, "--profile", "work");
    assert.deepEqual([details.kind, Deno.readTextFileSync(record)], ["unsupported_format", '{"version": 2}']);
    await cli.fails("INVALID_ARGS", "browser", "open", site.url, "--profile", "../work");
  });
});

Deno.test("attach inherits the everyday browser's login, and close only lets go of it", async () => {
  await using site = serveSite(PASSWORD);
  await using desktop = await startDesktop({ attended: true });
  const program = allowBrowser(desktop);
  const { cli } = desktop;
  assert.equal((await cli.fails("PERM_DENIED", "browser", "attach")).details.kind, "debugging_not_allowed");

  const data = join(desktop.home, ".config", "chromium");
  desktop.spawn([program, `--user-data-dir=${data}`, "--remote-debugging-port=0", site.url]);
  await signIn(desktop, site);
  await eventually(() => assert.ok(existsSync(join(data, "DevToolsActivePort"))));
  const person = await desktop.person();

  await person.undisturbed(async () => {
    const { pid, tabs } = await cli.ok("browser", "attach");
    assert.deepEqual(tabs.map(({ url }) => url), [site.url]);
    assert.equal((await cli.ok("browser", "open", site.url)).tab.profile, "attached");
    assert.equal((await cli.ok("browser", "login-state")).state, "signed_in");
    await publish(cli, site, "From a tab behind");
    // The person's own tab is in front, where a mouse press would activate the window.
    await cli.ok("read", "--window-id", tabs[0].id);
    await publish(cli, site, "From the tab in front");
    await cli.ok("browser", "close");
    assert.deepEqual((await cli.ok("browser", "tabs")).tabs ?? [], []);
    Deno.kill(pid, 0);
  });
  assert.equal(site.signIns, 1);
});
