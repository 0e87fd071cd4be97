import { startDesktop, type Toolkit } from "../support/mod.ts";
import { conformance, type Stage } from "./mod.ts";

async function start(toolkit: Toolkit): Promise<Stage> {
  await using failure = new AsyncDisposableStack();
  const desktop = failure.use(await startDesktop({ attended: true }));
  const { app, statePath } = await desktop.fixture(toolkit);
  const person = await desktop.person();
  failure.move();
  return {
    cli: desktop.cli,
    app,
    statePath,
    undisturbed: async (check, { opensWindow }) => {
      await person.takeFocus();
      await person.undisturbed(check, { borrowed: opensWindow });
    },
    clipboardText: () => desktop.output("xclip", "-o", "-selection", "clipboard"),
    [Symbol.asyncDispose]: () => desktop[Symbol.asyncDispose](),
  };
}

conformance({ name: "GTK 3 on X11", start: () => start("gtk3") });
conformance({ name: "Qt 6 on X11", start: () => start("qt6") });
