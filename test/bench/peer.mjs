// Runs one peer under Node. Each line of input asks for a timed call, and gets one line of JSON.
// Usage: node peer.mjs xa11y|cua-driver MODULES_FOLDER PID
import { createRequire } from "node:module";
import { join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const [name, folder, pidText] = process.argv.slice(2);
const pid = Number(pidText);

async function xa11y() {
  const { App } = createRequire(join(folder, "package.json"))("@crowecawcaw/xa11y");
  const app = await App.byPid(pid);
  return {
    read: async () => ({ tree: await app.tree() }),
    async aim(label) {
      const element = await app.locator(`button[name='${label}']`).element();
      return () => element.press();
    },
  };
}

async function cuaDriver() {
  const cua = await import(pathToFileURL(join(folder, "node_modules/@trycua/cua-driver/dist/index.js")));
  const driver = cua.CuaDriver.create(undefined);
  const { windows } = await driver.listWindows({ pid });
  const { windowId } = windows.reduce((a, b) => a.bounds.width >= b.bounds.width ? a : b);
  // Its default limits would give only part of a large window.
  const whole = { maxElements: 20000, timeoutMs: 15000 };
  const state = () => driver.getWindowState({ pid, windowId, includeScreenshot: false, ...whole });
  return {
    async read() {
      const { elements = [], treeMarkdown, truncated } = await state();
      const children = elements.map(({ role, label }) => ({ role, name: label }));
      return { tree: { role: "window", children }, text: treeMarkdown, truncated };
    },
    async aim(label) {
      const { elementToken } = (await state()).elements.find((element) => element.label === label);
      return () =>
        driver.click({
          target: cua.ActionTarget.Window.new({ pid, windowId }),
          position: cua.ClickPosition.Element.new({ elementToken }),
          deliveryMode: cua.InputDeliveryMode.Background,
        });
    },
  };
}

const peer = await (name === "xa11y" ? xa11y : cuaDriver)();

/** With `press`, presses that button and reads until the tree holds `shows`. Finding the button is not timed. */
async function answer({ press, shows }) {
  const act = press && await peer.aim(press);
  const began = performance.now();
  if (act) await act();
  let result;
  do result = await peer.read(); while (shows && !JSON.stringify(result.tree).includes(`"${shows}"`));
  return { ms: performance.now() - began, ...result };
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await answer(JSON.parse(line)).catch((error) => ({ error: String(error) }))));
}
