import type { OwnCall } from "../../episode/own-call.js";
import { LIMITS } from "../../limits.js";
import type { ResultSlot, ToolCall } from "../../model/formats/format.js";
import { isObject, objectOf, parseArguments } from "../../model/formats/parts.js";
import { clip } from "../../text.js";

/** What a tool call of a program's own came to. `result` is undefined if the program never showed it. */
export function describeCall(call: ToolCall, result: ResultSlot | undefined): OwnCall {
  const { output, exitCode } = readResult(result?.texts ?? []);
  const ok = !result?.failed && !exitCode;
  const input = isObject(call.input) ? call.input : { input: call.input };
  return { name: call.name, input, ok, exitCode, output: clip(Buffer.from(output), LIMITS.outputBytes) };
}

/** Programs give a command's result as JSON with its output and its exit code, or as text that names the code. */
function readResult(texts: readonly string[]): { output: string; exitCode: number | undefined } {
  const parts = texts.map((text) => {
    const fields = objectOf(text.startsWith("{") ? parseArguments(text) : undefined);
    const output = [fields.output, fields.output_head, fields.output_tail].filter((each) => typeof each === "string");
    const named = /^(?:Exit code:?|Process exited with code) (-?\d{1,3})$/m.exec(text.slice(0, 200))?.[1];
    const code = fields.returncode ?? fields.exit_code ?? Number(named);
    return { text: output.length > 0 ? output.join("\n") : text, code: Number.isSafeInteger(code) ? Number(code) : [] };
  });
  return { output: parts.map(({ text }) => text).join("\n"), exitCode: parts.flatMap(({ code }) => code).at(-1) };
}
