import assert from "node:assert/strict";
import { posix } from "node:path";
import { chromium } from "npm:playwright-core@1.66.1";
import { DOCUMENTS } from "../../core/documents.ts";
import { CHROMIUM_FLAGS } from "../support/browser.ts";
import { Sandbox, until } from "../support/mod.ts";

/** WCAG's ratio between the colours of the text and of the page. It runs in the page. */
function contrast() {
  const luminance = (colour) => {
    const [r, g, b] = colour.match(/\d+/g).map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const background = luminance(getComputedStyle(document.body).backgroundColor);
  const ratios = [...document.querySelectorAll("p, a, code, small, nav h2")]
    .map((element) => luminance(getComputedStyle(element).color) / background);
  return { dark: background < 0.5, least: Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio))) };
}

Deno.test({ name: "the docs site, in Chromium", sanitizeOps: false, sanitizeResources: false }, async (t) => {
  await using sandbox = new Sandbox();
  await using server = sandbox.cli.spawn("docs", "serve");
  const { url, port } = (await until("the address", () => JSON.parse(server.stdout))).data;
  const executablePath = await sandbox.output("sh", "-c", "command -v chromium");
  await using browser = await chromium.launch({ executablePath, args: CHROMIUM_FLAGS });
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  page.setDefaultTimeout(60_000);
  const faults = [];
  page.on("request", (request) => request.url().startsWith(url) || faults.push(`Asked for ${request.url()}`));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  const heading = () => page.locator("main h1").first().textContent();
  const pictures = Deno.env.get("AGENT_DESKTOP_PICTURES");
  const keep = (name) => pictures && page.screenshot({ path: `${pictures}/docs-${name}.png` });

  await t.step("the navigation and the search lead to pages", async () => {
    await page.goto(url);
    await page.getByRole("navigation").getByRole("link", { name: "Installing" }).click();
    await page.waitForURL(`${url}docs/installing`);
    assert.equal(await heading(), "Installing");
    await page.getByRole("searchbox").fill("set-value");
    await page.keyboard.press("Enter");
    await page.waitForURL(/search/);
    await keep("search");
    await page.locator(".hits a").first().click();
    await page.getByRole("link", { name: "JSON Schema" }).waitFor();
    assert.equal(await heading(), "set-value");
    await keep("command");
  });

  for (const colorScheme of ["light", "dark"]) {
    await t.step(`it can be read in ${colorScheme}`, async () => {
      await page.emulateMedia({ colorScheme });
      await page.goto(`${url}${colorScheme === "dark" ? "skills/desktop" : "docs/installing"}`);
      const { dark, least } = await page.evaluate(contrast);
      assert.ok(dark === (colorScheme === "dark") && least >= 4.5, `dark: ${dark}, contrast: ${least}`);
      await keep(colorScheme);
    });
  }

  await t.step("each page of the manual shows its pictures, and fits a phone", async () => {
    await page.setViewportSize({ width: 390, height: 800 });
    for (const [path, markdown] of Object.entries(DOCUMENTS).filter(([path]) => !path.startsWith("skills/"))) {
      await page.goto(url + path.replace(/\.md$/, ""));
      const shown = await page.evaluate(() => ({
        pictures: [...document.images].filter((it) => it.naturalWidth > 0).map((it) => it.getAttribute("src")),
        fits: document.documentElement.scrollWidth <= innerWidth,
      }));
      const linked = [...markdown.matchAll(/!\[[^\]]*\]\(([^):]+)\)/g)];
      const expected = linked.map(([, href]) => posix.join("/", posix.dirname(path), href));
      assert.deepEqual(shown, { pictures: expected, fits: true }, path);
    }
    await keep("phone");
  });

  await t.step("it loaded nothing from elsewhere, and nothing was blocked", () => assert.deepEqual(faults, []));

  await t.step("a port in use is refused", async () => {
    const error = await sandbox.cli.fails("INVALID_ARGS", "docs", "serve", "--port", port);
    assert.equal(error.details.kind, "port_unavailable");
  });
});
