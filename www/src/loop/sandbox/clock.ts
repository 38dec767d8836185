/** The virtual clock, in ms. The model moves it between tasks; work and looking at it move it within one. */
export class Clock {
  now = 0;
  /** How often the program has looked at it during this task. */
  reads = 0;

  /** A statement takes a nanosecond, so that a long computation makes timers late. */
  work(statements: number): void {
    this.now += statements * 1e-6;
  }

  /** A glance is nearly free, but a program that keeps looking is waiting, and time then passes quickly. */
  read(): number {
    this.reads++;
    this.now += this.reads <= 100 ? 0.0005 : this.reads <= 300 ? 0.1 : 1;
    return this.now;
  }

  /** `Date` and `performance`, on this clock. */
  globals(): { Date: DateConstructor; performance: object } {
    const timeOrigin = Date.now();
    const now = (): number => timeOrigin + Math.floor(this.read());
    const VirtualDate = new Proxy(Object.assign(Date, { now }), {
      construct: (target, args, newTarget) => Reflect.construct(target, args.length ? args : [now()], newTarget),
      apply: (Target) => new Target(now()).toString(),
    });
    Date.prototype.constructor = VirtualDate;
    return { Date: VirtualDate, performance: { timeOrigin, now: () => this.read() } };
  }
}
