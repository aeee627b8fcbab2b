import type { Reservation } from "../sandbox/reservation.js";

/**
 * Starts the sandboxes of the episodes at the head of a queue. A place that has begun its grading asks for one, and the
 * next place to come free takes it with its episode. So no more wait than there are gradings, whatever their tasks.
 */
export class Lookahead<T> implements Disposable {
  readonly #started = new Map<number, Reservation>();
  /** The first episode that has neither begun nor had its sandbox started. */
  #next = 0;

  /** The queue may grow. `reserve` gives undefined for an episode that needs no sandbox. */
  constructor(
    private readonly queue: readonly T[],
    private readonly reserve: (episode: T) => Reservation | undefined,
  ) {}

  startNext(): void {
    if (this.#next >= this.queue.length) return;
    const index = this.#next++;
    const reservation = this.reserve(this.queue[index] as T);
    if (!reservation) return;
    this.#started.set(index, reservation);
    void reservation.startAhead();
  }

  /** Episodes must begin in the queue's order. The caller disposes of the reservation. */
  take(index: number): Reservation | undefined {
    this.#next = Math.max(this.#next, index + 1);
    const reservation = this.#started.get(index);
    this.#started.delete(index);
    return reservation;
  }

  [Symbol.dispose](): void {
    for (const reservation of this.#started.values()) reservation[Symbol.dispose]();
    this.#started.clear();
  }
}
