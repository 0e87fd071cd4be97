import type { Deadline } from "../../deadline.ts";
import { DamageCreate, DamageDestroy, damageIdOf, Extension } from "./bindings/extensions.ts";
import type { Connection } from "./connection.ts";

const QUIET_MS = 50;
/** An app that animates is never quiet. */
const PAINTING_MS = 300;

/** Tells when what was uncovered has been painted again. */
export class Repaint implements Disposable {
  private readonly damage: number;
  private readonly listening: Disposable;
  private first: number | undefined;
  private last = 0;

  private constructor(private readonly x: Connection) {
    const { firstEvent } = x.require(Extension.damage);
    this.damage = x.newId();
    this.listening = x.listen((event) => {
      if (event.kind !== "extension" || event.type !== firstEvent || damageIdOf(event.packet) !== this.damage) return;
      this.last = performance.now();
      this.first ??= this.last;
    });
  }

  static async watch(x: Connection, window: number): Promise<Repaint> {
    const repaint = new Repaint(x);
    await x.ask(DamageCreate(repaint.damage, window));
    // A new damage object reports the whole window once.
    repaint.first = undefined;
    return repaint;
  }

  /** False when nothing at all was painted in time. */
  async finished(deadline: Deadline): Promise<boolean> {
    const start = performance.now();
    while (!deadline.expired) {
      const from = Math.max(start, this.first ?? Infinity);
      const left = Math.min(Math.max(from, this.last) + QUIET_MS, from + PAINTING_MS) - performance.now();
      if (left <= 0) break;
      await deadline.sleep(Math.min(left, QUIET_MS / 2));
      await this.x.sync();
    }
    return this.first !== undefined;
  }

  [Symbol.dispose](): void {
    this.listening[Symbol.dispose]();
    this.x.post(DamageDestroy(this.damage));
  }
}
