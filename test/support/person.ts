import assert from "node:assert/strict";
import { shown, startPython } from "./fixture.ts";
import type { Sandbox } from "./sandbox.ts";
import { StateFile } from "./state.ts";
import { eventually } from "./wait.ts";

export interface Tolerance {
  /** The focus may leave and come back, as with `--borrow-focus` or a new dialog. Keys are then typed only afterwards. */
  borrowed?: boolean;
}

/** Someone at an X11 desktop, who works in a window of their own. xdotool is their hands, and the witness. */
export class Person extends StateFile {
  /** The X window id, in decimal. */
  window = "";

  private constructor(private readonly sandbox: Sandbox) {
    super(sandbox.path("person.json"));
  }

  static async arrive(sandbox: Sandbox): Promise<Person> {
    const person = new Person(sandbox);
    await shown(person, startPython(sandbox, "person.py", [person.statePath]));
    person.window = await sandbox.output("xdotool", "search", "--sync", "--onlyvisible", "--name", "^Person$");
    await person.takeFocus();
    return person;
  }

  /** Raises their window, focuses it and rests the pointer on it. */
  async takeFocus(): Promise<void> {
    const { window } = this;
    await this.sandbox.output("xdotool", "windowactivate", "--sync", window, "mousemove", "--window", window, 20, 20);
    await this.becomes({ active: true });
  }

  /** Moves and sizes their window, to cover an app or to leave it clear. */
  async place({ x, y, width, height }: { x: number; y: number; width: number; height: number }): Promise<void> {
    const { window } = this;
    await this.sandbox.output("xdotool", "windowsize", window, width, height, "windowmove", window, x, y);
    await eventually(async () => {
      const geometry = await this.sandbox.output("xdotool", "getwindowgeometry", window);
      assert.ok(geometry.includes(`${width}x${height}`), geometry);
    });
    await this.takeFocus();
  }

  /** Types on the real keyboard, and waits until it has all arrived in their window. */
  async type(text: string): Promise<void> {
    const typed = this.state.typed + text;
    await this.sandbox.output("xdotool", "type", text);
    await this.becomes({ typed });
  }

  async #look(): Promise<{ focus: string; pointer: string; stacking: string[] }> {
    const [seen, stacking] = await Promise.all([
      this.sandbox.output("xdotool", "getmouselocation", "getactivewindow"),
      this.sandbox.output("xprop", "-root", "_NET_CLIENT_LIST_STACKING"),
    ]);
    const [pointer, focus] = seen.replace(/ screen:.*/, "").split("\n");
    return { focus: focus!, pointer: pointer!, stacking: stacking.match(/0x\w+/g) ?? [] };
  }

  /**
   * Runs `work` while the person types, then asserts that their focus, pointer, stacking order and text are as they
   * left them. Windows that opened or closed meanwhile are left out of the stacking order.
   */
  async undisturbed<T>(work: () => Promise<T>, { borrowed }: Tolerance = {}): Promise<T> {
    const [before, { typed, clicks, focus_losses }] = [await this.#look(), this.state];
    assert.equal(before.focus, this.window, "The person must have the focus to begin with");
    const meanwhile = borrowed ? "" : "person ";
    const typing = meanwhile && this.sandbox.output("xdotool", "type", "--delay", 40, meanwhile);
    const result = await work().finally(() => typing);
    await eventually(async () => {
      const after = await this.#look();
      const among = (windows: string[], others: string[]): string[] => windows.filter((id) => others.includes(id));
      assert.deepEqual(
        { ...after, stacking: among(after.stacking, before.stacking) },
        { ...before, stacking: among(before.stacking, after.stacking) },
      );
    }, 10_000);
    // The last key also shows that nothing holds a grab, and that no stray key is still on its way.
    await this.sandbox.output("xdotool", "type", ".");
    await this.becomes({ typed: `${typed}${meanwhile}.`, clicks, ...(borrowed ? {} : { focus_losses }) }, 10_000);
    return result;
  }
}
