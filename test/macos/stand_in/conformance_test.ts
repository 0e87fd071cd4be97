import { conformance } from "../../conformance/mod.ts";
import { StandIn } from "./stage.ts";

conformance({
  name: "macOS stand-in",
  // A pop-up button shows its options only by opening its menu, which takes the keyboard.
  flags: { select: ["--borrow-focus"] },
  async start() {
    const standIn = await StandIn.start();
    const { statePath } = await standIn.launch("Fixture");
    const { pasteboard } = standIn.mac;
    return {
      cli: standIn.cli,
      app: "Fixture",
      statePath,
      undisturbed: (check) => standIn.undisturbed(check),
      clipboardText: () => Promise.resolve(String([...pasteboard.items.values()][0]?.["public.utf8-plain-text"])),
      [Symbol.asyncDispose]: () => standIn[Symbol.asyncDispose](),
    };
  },
});
