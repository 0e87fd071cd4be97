import { Deadline } from "../../deadline.ts";
import type { Host } from "../../platform.ts";
import { Descriptor } from "../bindings/descriptors.ts";
import { type Properties, Variant } from "../dbus/mod.ts";
import { type Selection, serve } from "./clipboard.ts";
import { MutterSession, REMOTE_DESKTOP } from "./mutter.ts";

const TRANSFER_MS = 60_000;

/** The clipboard of a remote desktop session that is never started, so it gives no input and shows no indicator. */
export class MutterClipboard implements Selection {
  readonly name = "mutter-remote-desktop";
  private session: MutterSession | undefined;
  private enabling: Promise<MutterSession> | undefined;
  private formats: string[] = [];
  private own: { content: ReadonlyMap<string, Uint8Array>; awake: Disposable } | undefined;

  constructor(private readonly host: Host) {}

  async current(deadline: Deadline): ReturnType<Selection["current"]> {
    const session = await this.enabled(deadline);
    // The reply follows every signal about an earlier change of owner.
    await session.property("SessionId", deadline);
    return {
      formats: this.own ? [...this.own.content.keys()] : this.formats,
      receive: async (format) => {
        if (!this.own) {
          return new Descriptor((await session.call<[number]>("SelectionRead", "s", [format], deadline))[0]);
        }
        // Mutter does not let a session read what it offers itself.
        const { reader, writer } = Descriptor.pipe();
        void serve(writer.fd, this.own.content.get(format));
        return reader;
      },
    };
  }

  async offer(content: ReadonlyMap<string, Uint8Array> | undefined, deadline: Deadline): Promise<void> {
    const session = await this.enabled(deadline);
    const select = (formats: string[]): Promise<unknown> =>
      session.call("SetSelection", "a{sv}", [{ "mime-types": new Variant("as", formats) }], deadline);
    // Mutter brings back its saved copy when an owner merely withdraws, so clearing offers a format that nobody reads.
    await select(content ? [...content.keys()] : ["application/x-agent-desktop-empty"]);
    this.disown();
    if (content) this.own = { content, awake: this.host.stayAwake() };
  }

  close(): void {
    this.disown();
    this.session?.[Symbol.dispose]();
  }

  private disown(): void {
    this.own?.awake[Symbol.dispose]();
    this.own = undefined;
  }

  private enabled(deadline: Deadline): Promise<MutterSession> {
    if (this.session?.open) return Promise.resolve(this.session);
    return this.enabling ??= this.enable(deadline).finally(() => this.enabling = undefined);
  }

  private async enable(deadline: Deadline): Promise<MutterSession> {
    this.close();
    this.formats = [];
    const session = await MutterSession.create(REMOTE_DESKTOP, undefined, deadline);
    await session.on("Closed", () => this.disown(), deadline);
    await session.on("SelectionOwnerChanged", ([options]: [Properties]) => {
      // Some releases wrap the list in a tuple.
      this.formats = (options.get("mime-types")?.value as string[] | string[][] | undefined)?.flat() ?? [];
      if (!options.get("session-is-owner")?.value) this.disown();
    }, deadline);
    await session.on("SelectionTransfer", ([format, serial]: [string, number]) => {
      this.transfer(session, format, serial).catch(() => {});
    }, deadline);
    await session.call("EnableClipboard", "a{sv}", [{}], deadline);
    return this.session = session;
  }

  private async transfer(session: MutterSession, format: string, serial: number): Promise<void> {
    const deadline = Deadline.after(TRANSFER_MS);
    const [fd] = await session.call<[number]>("SelectionWrite", "u", [serial], deadline);
    const served = await serve(fd, this.own?.content.get(format));
    await session.call("SelectionWriteDone", "ub", [serial, served], deadline);
  }
}
