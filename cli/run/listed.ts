import { invalidArgs } from "../../platform/errors.ts";

export interface ListedElement {
  ref: string;
  role: string;
  /** In quotes, as it was listed. */
  name: string;
  secure: boolean;
}

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
/** Quoted text is matched only to be passed over: an app can write anything in it. */
const ELEMENT = new RegExp(String.raw`${QUOTED}|\[(\d+)\] (\w+)(?: (${QUOTED}))?([^"[]*)`, "g");
const HEADING = /refs are @([\w-]+):e<N>(?: · partial[^"]*)?$/;
const WINDOW_IN_CHANGES = /^[+~] (window|dialog|menu|popover)\b/;

/** The elements that the model has been shown, which are all that it may act on. */
export class Listed {
  /** Those of the window in hand and its dialogs, which share one numbering. */
  readonly #byNumber = new Map<string, ListedElement>();
  readonly #byRef = new Map<string, ListedElement>();

  get size(): number {
    return this.#byNumber.size;
  }

  /** A bare number must never reach an element of the window before. */
  leaveWindow(): void {
    this.#byNumber.clear();
  }

  /** Takes in a `read`'s text, or an action's changes. */
  note(text: string, snapshotId: string): void {
    let current = snapshotId;
    for (const line of text.split("\n")) {
      current = HEADING.exec(line)?.[1] ?? (WINDOW_IN_CHANGES.test(line) ? snapshotId : current);
      for (const [, number, role = "", name = '""', notes = ""] of line.matchAll(ELEMENT)) {
        if (number === undefined) continue;
        const element = { ref: `@${current}:e${number}`, role, name, secure: /\bsecure\b/.test(notes) };
        if (line.startsWith("- ")) this.#byNumber.delete(number);
        else {
          this.#byRef.set(element.ref, element);
          if (current === snapshotId) this.#byNumber.set(number, element);
        }
      }
    }
  }

  /** By its number, its ref, or `role:name` where that fits one alone. */
  find(target: unknown): ListedElement {
    const text = String(target).trim();
    const named = [...this.#byNumber.values()]
      .filter(({ role, name }) => `${role}:${JSON.parse(name)}`.toLowerCase() === text.toLowerCase());
    const element = this.#byNumber.get(/^\[?e?(\d+)\]?$/.exec(text)?.[1] ?? "") ?? this.#byRef.get(text) ??
      (named.length === 1 ? named[0] : undefined);
    if (element) return element;
    throw invalidArgs(`${JSON.stringify(text.slice(0, 60))} does not name one listed element`, {
      suggestion: "Call desktop_read, and give ref_id a number from its list",
    });
  }
}
