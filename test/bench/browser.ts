/** Reads one 5,000-element page with us and with Playwright, in turns, each in a Chromium of its own. */
import { chromium } from "npm:playwright-core@1.66.1";
import { allowBrowser } from "../apps/devtools/rig.ts";
import { servePage } from "../fixtures/serve.ts";
import { startDesktop } from "../support/mod.ts";
import { bigPage } from "./apps.ts";
import { type Bench, figure, median, timed } from "./bench.ts";
import { tokens } from "./meters.ts";

const ROUNDS = 11;

export default async function (bench: Bench): Promise<void> {
  await using desktop = await startDesktop();
  const executablePath = allowBrowser(desktop);
  const pages = { "/orders": bigPage().replace(/Customer \d+/g, "<b>$&</b>") };
  const url = `${desktop.own(servePage(desktop.path("unused.json"), pages)).url}orders`;
  await desktop.cli.ok("browser", "open", url);
  const client = bench.client(desktop);
  await using theirs = await chromium.launch({ executablePath, headless: false, env: desktop.env });
  const page = await theirs.newPage({ viewport: null });
  await page.goto(url);

  const readers = Object.entries({
    "`read`": async () => (await client.call("read")).text,
    "`read --all`": async () => (await client.call("read", { all: true })).text,
    "`read` (whole CLI process)": async () => (await desktop.cli.ok("read")).text,
    "Playwright `ariaSnapshot()`": () => page.locator("body").ariaSnapshot(),
    'Playwright `ariaSnapshot({ mode: "ai" })`, with refs': () => page.ariaSnapshot({ mode: "ai" }),
  }).map(([name, read]) => ({ name, read, text: "", times: [] as number[] }));
  for (let round = 0; round <= ROUNDS; round++) {
    for (const reader of readers) reader.times.push(await timed(async () => reader.text = await reader.read()));
  }
  const rows = readers.map(({ name, text, times: [first, ...later] }) => ({
    name,
    ms: median(later),
    first: first!,
    tokens: tokens(text),
    buttons: text.match(/button "Ship \d+"/g)?.length ?? 0,
  }));
  bench.table(
    `A page of ${figure(await page.locator("*").count())} elements over the DevTools protocol`,
    ["Reader", "ms", "First call (ms)", "Tokens", "Buttons listed, of 500"],
    rows.map((row) => Object.values(row)),
  );

  const [visible, whole, , ...peers] = rows;
  const best = (key: "ms" | "tokens"): number => Math.min(...peers.map((peer) => peer[key]));
  for (const { name, ms, buttons } of [visible!, whole!]) {
    const ratio = best("ms") / ms;
    bench.target(
      `${name} is at least 2x as fast as Playwright's ARIA snapshot`,
      `${figure(ratio)}x`,
      ratio >= 2 && buttons > 0,
    );
  }
  const share = visible!.tokens / best("tokens");
  bench.target("The visible view takes at most half of its tokens", `${figure(share * 100)}%`, share <= 0.5);
}
