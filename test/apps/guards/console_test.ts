import assert from "node:assert/strict";
import { request } from "node:http";
import { chromium } from "npm:playwright-core@1.66.1";
import { CHROMIUM_FLAGS } from "../../support/browser.ts";
import { startDesktop, until } from "../../support/mod.ts";

const HOSTILE = `<img src=x onerror="document.title='ran'">`;

function statusOf(url, headers, method = "GET") {
  return new Promise((resolve, reject) => {
    request(url, { method, headers }, (response) => resolve(response.resume().statusCode)).on("error", reject).end();
  });
}

Deno.test({ name: "the console, in Chromium", sanitizeOps: false, sanitizeResources: false }, async (t) => {
  await using desktop = await startDesktop();
  const app = await desktop.fixture("gtk3");
  const { cli } = desktop;
  await using server = cli.spawn("console");
  const { url } = (await until("the console's address", () => JSON.parse(server.stdout))).data;
  const executablePath = await desktop.output("sh", "-c", "command -v chromium");
  await using browser = await chromium.launch({ executablePath, args: CHROMIUM_FLAGS });
  const page = await browser.newPage({ viewport: { width: 1280, height: 1250 } });
  page.setDefaultTimeout(60_000);
  await page.goto(url);
  const pictures = Deno.env.get("AGENT_DESKTOP_PICTURES");

  await t.step("it answers only its own page", async () => {
    const { origin, searchParams } = new URL(url);
    const authorization = `Bearer ${searchParams.get("token")}`;
    assert.equal(await statusOf(origin, {}), 401);
    assert.equal(await statusOf(`${origin}/run`, {}, "POST"), 401);
    assert.equal(await statusOf(url, { host: "evil.test" }), 403);
    assert.equal(await statusOf(`${origin}/run`, { authorization, origin: "http://evil.test" }, "POST"), 403);
  });

  await t.step("the inspector's selector reaches the element", async () => {
    await page.getByRole("button", { name: "Inspect" }).click();
    await page.getByRole("button", { name: "button Twin" }).nth(1).click();
    await cli.ok("click", await page.locator("#copied code").textContent(), ...app.scope);
    await app.becomes({ twins: [0, 1] });
    assert.ok(await page.locator("#picture").evaluate((image) => image.naturalWidth) > 100);
    await page.getByRole("cell", { name: "click button “Twin”" }).waitFor();
  });

  await t.step("a card shows the message as text, and approving lets it through", async () => {
    await cli.ok("set-value", "textfield:Message", HOSTILE, ...app.scope);
    const sending = cli.ok("click", "button:Send", "--approval-timeout", 60_000, ...app.scope);
    assert.equal(await page.locator("blockquote").textContent(), HOSTILE);
    for (const colorScheme of pictures ? ["light", "dark"] : []) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: `${pictures}/console-${colorScheme}.png` });
    }
    app.has({ sent: [] });
    await page.getByRole("button", { name: "Approve" }).click();
    await sending;
    await app.becomes({ sent: [HOSTILE] });
    assert.equal(await page.title(), "agent-desktop console");
  });

  await t.step("pause, a switch and Skip each stop a click", async () => {
    const press = ["click", "button:Press", ...app.scope];
    await page.getByRole("button", { name: "Pause", exact: true }).click();
    await page.getByText("Paused", { exact: true }).waitFor();
    await cli.fails("PAUSED", ...press);
    await page.getByRole("button", { name: "Resume" }).click();
    await page.getByText("Agents may act").waitFor();
    await page.getByLabel("Ask before each click").click();
    await until("the switch", async () => (await cli.ok("policy", "show")).ask_before_input);
    const declined = cli.fails("POLICY_DENIED", ...press, "--approval-timeout", 60_000);
    await page.getByRole("button", { name: "Skip" }).click();
    await declined;
    app.has({ presses: 0 });
  });

  await t.step("an agent can neither read nor operate its window", async () => {
    await using shown = desktop.browser("chromium", url);
    const { id } = await until(
      "the console's window",
      async () => (await cli.ok("list-windows")).find(({ pid, title }) => pid === shown.pid && title === ""),
    );
    await until("its title", async () => (await desktop.xdotool("getwindowname", id.slice(2))).includes("console"));
    for (const command of [["read"], ["screenshot"], ["press", "tab"]]) {
      assert.equal((await cli.fails("POLICY_DENIED", ...command, "--window-id", id)).details.kind, "own_console");
    }
  });
});
