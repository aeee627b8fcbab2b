import type { Usage } from "../../episode/usage.js";
import type { Json, Turn } from "../../model/formats/format.js";
import { objectOf, objectsIn } from "../../model/formats/parts.js";
import type { Price } from "../../model/price.js";
import { TokenCount } from "../../model/tokens.js";
import type { Admitted } from "./policy/admit.js";

/** Reads one reply as it passes to the agent, for its tokens and for what the model said. */
export class Meter {
  /** The reply has reached its proper end. */
  complete = false;
  readonly #tokens = new TokenCount();
  readonly #events: Json[] = [];
  #whole: Json | undefined;
  #characters = 0;

  constructor(private readonly request: Admitted) {}

  whole(text: string): void {
    this.#whole = JSON.parse(text) as Json;
    this.#count(this.#whole);
    this.complete = true;
  }

  /** Takes whole lines of a stream, and gives those that the agent is to get. */
  lines(piece: string): string {
    return piece.replace(/^data:([^\r\n]*)\r?\n?/gm, (line, data: string) => {
      const event = parseEvent(data);
      this.#events.push(event);
      this.#count(event);
      this.complete ||= this.request.format.isLast(event);
      const isOnlyUsage = event.usage && objectsIn(event.choices).length === 0 && !event.error;
      return this.request.hideUsage && isOnlyUsage ? "" : line;
    });
  }

  /** Of a stream that was cut, as much as came. */
  turn(): Turn {
    const { format } = this.request;
    return format.read(this.#whole ?? format.assemble(this.#events)) as Turn;
  }

  usage(price: Price | undefined): Usage {
    const sent = JSON.stringify(this.request.body).length;
    return this.#tokens.estimate(sent, this.#characters, !this.complete).toUsage(price);
  }

  #count({ usage, message, response, choices, content, output, delta }: Json): void {
    this.#tokens.add(usage ?? objectOf(message ?? response).usage);
    this.#characters += textLength([choices, content, output, delta]);
  }
}

function parseEvent(data: string): Json {
  try {
    return objectOf(JSON.parse(data));
  } catch {
    return {};
  }
}

function textLength(value: unknown): number {
  if (typeof value === "string") return value.length;
  const entries = typeof value === "object" && value ? Object.entries(value) : [];
  return entries.reduce((sum, [key, each]) => sum + (key === "type" || key === "role" ? 0 : textLength(each)), 0);
}
