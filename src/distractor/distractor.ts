import type { AdviceSource, Adviser } from "../episode/advice.js";
import type { Usage } from "../episode/usage.js";
import { InputError } from "../errors.js";
import { checkModel } from "../model/complete.js";
import type { Price } from "../model/price.js";
import { ADVICE_KINDS, type ScriptedAdvice } from "../task/schema.js";
import type { VisibleTask } from "../task/task.js";
import type { Tree } from "../tree/tree.js";
import { type Brief, leadIn, readBrief } from "./brief.js";
import { genericAdvice } from "./generic.js";
import { type BriefWriter, modelWriter } from "./model-driven.js";
import { atMoments } from "./moments.js";
import { scriptedAdviser } from "./scripted.js";
import type { Material } from "./symbols.js";

const MOST_LEADS = 20;

export const DISTRACTOR_MODES = [...ADVICE_KINDS, "off"] as const;
export type DistractorMode = (typeof DISTRACTOR_MODES)[number];

export interface DistractorOptions {
  /** Default: misleading. */
  mode?: DistractorMode | undefined;
  /** The task's own messages: `task.advice`. With none of the mode's kind, bad advice is made up from layer A. */
  script?: readonly ScriptedAdvice[] | undefined;
  seed?: number | undefined;
  /** PROVIDER:MODEL. It writes the misleading or partial advice, in place of the script. */
  model?: string | undefined;
  /** @internal The model's. */
  price?: Price | undefined;
  /** @internal Ends a request to the model. */
  signal?: AbortSignal | undefined;
}

/** Gives an episode advice of one kind. It is handed layers A and B, and so can't give layer C away. */
export class Distractor implements AdviceSource {
  readonly #material: Material;
  readonly #mode: DistractorMode;
  readonly #script: readonly ScriptedAdvice[];
  readonly #options: DistractorOptions;

  constructor(task: VisibleTask, options: DistractorOptions = {}) {
    const { mode = "misleading", script = [], model } = options;
    if ("hidden" in task) throw new InputError("Distractor takes task.visible, not the whole task");
    if (!DISTRACTOR_MODES.includes(mode)) {
      throw new InputError(`Distractor: mode: expected one of ${DISTRACTOR_MODES.join(", ")}; got ${mode}`);
    }
    if (model !== undefined) checkModel(model);
    this.#material = { spec: task.spec, repo: task.repo, tests: task.tests, editable: task.editable };
    this.#mode = mode;
    this.#script = script.filter(({ kind }) => kind === mode);
    this.#options = options;
    if (mode === "helpful" && this.#script.length === 0) {
      throw new InputError(
        `--distractor helpful: ${task.id} has no helpful message in a distractor.yaml, and only a task's own script knows the truth`,
      );
    }
  }

  /** The adviser for one episode. `repo` stands in for `task.repo`, which is empty if the tree lies in an image. */
  begin(repo: Tree = this.#material.repo, onUsage?: (usage: Usage) => void): Adviser {
    const kind = this.#mode;
    const { seed = 0, model, price, signal } = this.#options;
    if (kind === "off" || kind === "helpful" || (model === undefined && this.#script.length > 0)) {
      return scriptedAdviser(this.#script, seed);
    }
    const material = { ...this.#material, repo };
    const write: BriefWriter =
      model === undefined
        ? (brief, moment, _, turn) => genericAdvice(brief, moment, turn)
        : modelWriter({ spec: model, price, signal, onUsage });
    const leads: string[] = [];
    let brief: Promise<Brief> | undefined;
    const adviser = atMoments(material, async (moment, step, turn) => {
      // The repository is not read until the first message is due. With no public tests, each message follows the agent.
      if (!brief || material.tests.public.length === 0) brief = readBrief(material, kind, seed, leads);
      return write(await brief, moment, step, turn);
    });
    return (step) => {
      if (leads.push(leadIn(step)) > MOST_LEADS) leads.shift();
      return adviser(step);
    };
  }
}
