import { posix } from "node:path";
import { groupBy } from "../collections.js";
import type { ScriptedAdvice } from "../task/schema.js";
import { BriefReader } from "./brief.js";
import type { MessageSource } from "./message.js";
import { withTrueTurns } from "./mixed.js";
import type { BriefWriter } from "./model-driven.js";
import { atMoments, type Writer } from "./moments.js";
import type { Material } from "./symbols.js";
import type { BadKind } from "./wording.js";

const MOST_PATHS = 200;

interface Options {
  kind: BadKind;
  seed: number;
  write: BriefWriter;
  /** True messages to give among the made-up ones. */
  helpful: readonly ScriptedAdvice[];
}

/** Bad advice that no script holds, for one episode. The repository is not read until the first message is due. */
export function madeUp(material: Material, { kind, seed, write, helpful }: Options): MessageSource {
  let paths: string[] = [];
  let reader: BriefReader | undefined;
  const writeBad: Writer = async (moment, step, turn) => {
    reader ??= new BriefReader(material, kind, seed);
    const opened = filesAmong(paths, reader.sources);
    const brief = await reader.read(
      opened,
      moment.type === "tests_failed" ? moment.failure.id.split("::")[0] : undefined,
    );
    // With nothing to blame yet, the first message waits until the agent opens a source file.
    const waits = moment.type === "opening" && brief.symbols.length + opened.length === 0 && reader.sources.length > 0;
    return waits ? undefined : write(brief, moment, step, turn);
  };
  const source = atMoments(material, withTrueTurns(writeBad, helpful, seed));
  return (step) => {
    paths = [...paths, ...step.paths].slice(-MOST_PATHS);
    return source(step);
  };
}

/** The source files that these paths name. A path may be absolute, or start from a folder that the agent changed to. */
function filesAmong(paths: readonly string[], sources: readonly string[]): string[] {
  const byName = groupBy(sources, (path) => posix.basename(path));
  return paths.flatMap((written) => {
    const path = posix.join("/", written);
    const namesakes = byName.get(posix.basename(path)) ?? [];
    const whole = namesakes.filter((each) => path.endsWith(`/${each}`)).sort((a, b) => b.length - a.length);
    const partly = namesakes.filter((each) => each.endsWith(path));
    return whole[0] ?? (partly.length === 1 ? partly : []);
  });
}
