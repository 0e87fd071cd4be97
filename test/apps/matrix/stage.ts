import { AgentDesktop } from "../../../mod.ts";
import { shown, startPython } from "../../support/fixture.ts";
import { type Desktop, eventually, EXECUTABLE, type Json, StateFile, type Toolkit } from "../../support/mod.ts";
import { scopeOf, startOffice } from "../../support/trees.ts";

export type Column = Toolkit | "libreoffice";
export type Request = [command: string, args: Record<string, unknown>];

const UNHURRIED_MS = 30_000;

function flatDocument(kind: string, body: string): string {
  const namespaces = ["office", "table"].map((name) =>
    `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`
  );
  return `<?xml version="1.0"?><office:document ${namespaces.join(" ")} office:version="1.2"
    office:mimetype="application/vnd.oasis.opendocument.${kind}"><office:body><office:${kind}>${body}</office:${kind}>
    </office:body></office:document>`;
}

/** One toolkit's app on a desktop, driven through the library, since a process for each of a thousand calls is slow. */
export class Stage {
  readonly #client: AgentDesktop;
  readonly #refs = new Map<string, string>();

  constructor(desktop: Desktop, readonly app: StateFile, readonly windows: Record<string, string>) {
    const { name, outside, dir } = desktop;
    this.#client = new AgentDesktop({ executable: EXECUTABLE, env: outside.options.env, cwd: dir, desktop: name });
  }

  static async start(desktop: Desktop, column: Column): Promise<Stage> {
    if (column !== "libreoffice") {
      const app = await desktop.fixture(column);
      return new Stage(desktop, app, { main: app.windowId });
    }
    const pipe = crypto.randomUUID();
    const app = new StateFile(desktop.path("office.json"));
    const tables = ["Sheet1", "Other"].map((name) => `<table:table table:name="${name}"/>`).join("");
    Deno.writeTextFileSync(desktop.path("Sheet.fods"), flatDocument("spreadsheet", tables));
    Deno.writeTextFileSync(desktop.path("Letter.fodt"), flatDocument("text", ""));
    startOffice(desktop, `--accept=pipe,name=${pipe};urp`, "Sheet.fods", "Letter.fodt");
    const [[, sheet], [, letter]] = [await scopeOf(desktop, /^Sheet/), await scopeOf(desktop, /^Letter/)];
    await shown(app, startPython(desktop, "office.py", [app.statePath, `--pipe=${pipe}`]));
    for (const [window, x, width] of [[sheet, 20, 700], [letter, 730, 1000]]) {
      await desktop.cli.ok("resize-window", "--window-id", window, "--width", width, "--height", 560);
      await desktop.cli.ok("move-window", "--window-id", window, "--x", x, "--y", 40);
    }
    return new Stage(desktop, app, { sheet, letter });
  }

  /** The envelope. */
  send([command, args]: Request, flags = {}): Promise<Json> {
    return this.#client.request({ command, args: { timeout_ms: UNHURRIED_MS, ...args } }, flags);
  }

  async ok(request: Request, flags = {}): Promise<Json> {
    const { ok, data, error } = await this.send(request, flags);
    if (!ok) throw new Error(`${JSON.stringify(request)} failed: ${JSON.stringify(error)}`);
    return data;
  }

  /** The ref of the first element that `find` gives for these filters. */
  async ref(filters: { role?: string; name?: string }, window = "main"): Promise<string> {
    const key = JSON.stringify([filters, window]);
    const args = { ...filters, exact: filters.name !== undefined, first: true, window_id: this.windows[window] };
    const find = async () => (await this.ok(["find", args])).match.ref_id ?? `${filters.role ?? "*"}:${filters.name}`;
    if (!this.#refs.has(key)) this.#refs.set(key, await eventually(find, UNHURRIED_MS));
    return this.#refs.get(key);
  }

  forgetRefs(): void {
    this.#refs.clear();
  }

  /** Brings the app into a state that a row starts from, by any route. */
  async given(holds: (state: Json) => unknown, request: Request): Promise<void> {
    if (holds(this.app.state)) return;
    await this.ok(request, { borrow_focus: true });
    await this.app.until(holds, UNHURRIED_MS);
  }
}

/** One call, and what the app must say once it has worked. */
export interface Trial {
  request: Request;
  worked(state: Json, before: Json): unknown;
  afterwards?(): Promise<void>;
}

/** Rows share the app and run several times, so each judges by a difference that it makes. Undefined does not apply. */
export type Rows = Record<string, (stage: Stage, state: Json) => Trial | undefined | Promise<Trial | undefined>>;
