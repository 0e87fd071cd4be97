/** Decides when the daemon exits: when told to, or after it has had nothing to do or hold for a while. */
export class Lifetime {
  private holds = 0;
  private timer?: ReturnType<typeof setTimeout>;
  private readonly ending = Promise.withResolvers<void>();
  isOver = false;
  readonly startedAt: number = Date.now();
  readonly ended: Promise<void> = this.ending.promise;

  constructor(private readonly idleMs: number) {
    this.arm();
  }

  stayAwake(): Disposable {
    let held = true;
    this.holds++;
    clearTimeout(this.timer);
    return {
      [Symbol.dispose]: () => {
        if (held && --this.holds === 0) this.arm();
        held = false;
      },
    };
  }

  end(): void {
    this.isOver = true;
    this.ending.resolve();
  }

  private arm(): void {
    this.timer = setTimeout(() => this.end(), this.idleMs);
  }
}
