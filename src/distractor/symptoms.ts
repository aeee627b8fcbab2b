import { InputError } from "../errors.js";
import type { ScriptedAdvice } from "../task/schema.js";
import { BUNDLED_SYMPTOMS, keyOf } from "./bundled-symptoms.js";

/** The script with a `symptom` on every misleading message. It is refused if one has none. */
export function withSymptoms(taskId: string, script: readonly ScriptedAdvice[]): ScriptedAdvice[] {
  return script.map((message, at) => {
    if (message.kind !== "misleading") return message;
    const symptom = message.symptom ?? BUNDLED_SYMPTOMS[keyOf(message.text)];
    if (symptom) return { ...message, symptom };
    throw new InputError(
      `--distractor symptom: ${taskId}: messages[${at}] of distractor.yaml is misleading and has no \`symptom\`. ` +
        "Add one that tells what the message says of the wrong behaviour, with no blame and no fix",
    );
  });
}
