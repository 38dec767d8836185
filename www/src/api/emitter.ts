type Listener<T> = (value: T) => void;

/** Typed events. A listener that throws is reported and stops nothing. */
export class Emitter<Events> {
  readonly #listeners = new Map<keyof Events, Map<Listener<never>, { once: boolean }>>();

  on<E extends keyof Events>(event: E, listener: Listener<Events[E]>): this {
    return this.#add(event, listener, false);
  }

  once<E extends keyof Events>(event: E, listener: Listener<Events[E]>): this {
    return this.#add(event, listener, true);
  }

  off<E extends keyof Events>(event: E, listener: Listener<Events[E]>): this {
    this.#listeners.get(event)?.delete(listener);
    return this;
  }

  protected emit<E extends keyof Events>(event: E, value: Events[E]): void {
    const listeners = this.#listeners.get(event);
    for (const [listener, { once }] of [...(listeners ?? [])]) {
      if (once) listeners?.delete(listener);
      try {
        listener(value as never);
      } catch (error) {
        reportError(error);
      }
    }
  }

  #add(event: keyof Events, listener: Listener<never>, once: boolean): this {
    this.#listeners.set(event, (this.#listeners.get(event) ?? new Map()).set(listener, { once }));
    return this;
  }
}
