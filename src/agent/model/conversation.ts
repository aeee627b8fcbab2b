import type { Message, Turn } from "../../model/formats/format.js";
import { clip } from "../../text.js";

/** No result is cut to fewer bytes than this to make room. */
const SHORTEST_RESULT = 1000;

export interface ToolResult {
  callId: string;
  text: string;
}

/** A turn of the model, with the result of each of its calls or else a message. */
interface Exchange {
  turn: Turn | undefined;
  answer: ToolResult[] | string;
  /** What came before the turn has been shortened since. */
  edited: boolean;
}

/** What the model is shown of an episode. */
export class Conversation {
  readonly #exchanges: Exchange[] = [];
  #forgotten = 0;

  constructor(private readonly opening: string) {}

  add(turn: Exchange["turn"], answer: Exchange["answer"]): void {
    this.#exchanges.push({ turn: turn?.items.length ? turn : undefined, answer, edited: false });
  }

  messages(): Message[] {
    const note = `\n\n[Your first ${this.#forgotten} turns are left out to save room. Your edits are still in place.]`;
    const messages: Message[] = [{ role: "user", text: this.opening + (this.#forgotten > 0 ? note : "") }];
    for (const { turn, answer, edited } of this.#exchanges) {
      if (turn) messages.push({ role: "model", turn, edited });
      const last = messages.at(-1);
      if (typeof answer !== "string") messages.push({ role: "results", results: answer });
      // Many chat templates refuse two messages of the user in a row.
      else if (last?.role === "user") last.text += `\n\n${answer}`;
      else messages.push({ role: "user", text: answer });
    }
    return messages;
  }

  /** Forgets the older half of the turns or, with one left, halves its results. False if nothing more can go. */
  shrink(): boolean {
    if (this.#exchanges.length > 1) {
      this.#forgotten += this.#exchanges.splice(0, Math.floor(this.#exchanges.length / 2)).length;
      for (const exchange of this.#exchanges) exchange.edited = true;
      return true;
    }
    const answer = this.#exchanges[0]?.answer;
    const long = Array.isArray(answer) ? answer.filter(({ text }) => text.length > 2 * SHORTEST_RESULT) : [];
    for (const result of long) result.text = clip(Buffer.from(result.text), result.text.length / 2);
    return long.length > 0;
  }
}
