import type { Usage } from "../episode/usage.js";
import type { Prompt, Turn } from "./formats/format.js";
import type { Price } from "./price.js";
import type { Call, ModelService } from "./service.js";
import { TokenCount } from "./tokens.js";

export interface Answer extends Turn {
  usage: Usage;
}

/** A model, as the built-in agents and the distractor use it. */
export class Model {
  constructor(
    readonly service: ModelService,
    private readonly price?: Price,
  ) {}

  /** Fails as `ModelService.send` does. */
  async generate(prompt: Prompt, call: Call = {}): Promise<Answer> {
    const { model, format } = this.service.endpoint;
    const body = { model, ...format.write(prompt) };
    const reply = JSON.parse((await this.service.send({ body }, call)).text);
    const turn = format.read(reply) as Turn;
    const tokens = new TokenCount().add(reply.usage);
    tokens.estimate(JSON.stringify(body).length, JSON.stringify(turn.items).length);
    return { ...turn, usage: tokens.toUsage(this.price) };
  }
}
