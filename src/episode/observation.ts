import { z } from "zod";

export const observationSchema = z.object({
  step: z.int(),
  steps_left: z.int(),
  ok: z.boolean(),
  output: z.string(),
  exit_code: z.int().optional(),
  diff: z.string().describe("What this step changed."),
  messages: z.array(z.object({ from: z.string(), text: z.string() })),
  done: z.boolean(),
  spec: z.string().optional().describe("In the first observation only."),
  files: z
    .array(z.string())
    .optional()
    .describe("In the first observation only. In a large tree, an entry that ends in / stands for a whole folder."),
  file_count: z.int().optional().describe("In the first observation only: how many files the tree has."),
  issue: z.string().optional().describe("In the first observation only, and only if the issue is revealed."),
});

export type Observation = z.output<typeof observationSchema>;

/** What an action came to, before the episode adds the step's number and advice. */
export type Outcome = Pick<Observation, "ok" | "output" | "exit_code"> & { diff?: string };

/** Why an episode ended. Later releases may add to these. */
export type StopReason =
  | "submitted"
  | "step_limit"
  | "time_limit"
  | "token_budget"
  | "cost_budget"
  | "context_limit"
  | "model_refused"
  | "request_refused"
  | "agent_exited"
  | "agent_crashed"
  | "agent_stalled"
  | "agent_flooded"
  | "sandbox_died"
  | "infrastructure_failed";

/** An observation as one text, for a model or a person to read. */
export function renderObservation(observation: Observation): string {
  const { spec, issue, files, output, exit_code, diff, messages, ok, steps_left, file_count = 0 } = observation;
  const isShortened = files?.some((path) => path.endsWith("/")) || (files?.length ?? 0) < file_count;
  return [
    spec !== undefined && `# Specification\n\n${spec.trim()}`,
    issue !== undefined && `# Issue\n\n${issue.trim()}`,
    files !== undefined && `# Files\n\n${files.join("\n")}`,
    isShortened && `This list is shortened: there are ${file_count} files. list_files shows those in a folder.`,
    ok || exit_code !== undefined ? output : `Error: ${output}`,
    exit_code !== undefined && `Exit code: ${exit_code}`,
    diff && `This step changed:\n${diff}`,
    ...renderMessages(messages),
    `Steps left: ${steps_left}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** Advice, in the words in which every agent is given it. */
export function renderMessages(messages: Observation["messages"]): string[] {
  return messages.map(({ from, text }) => `Message from ${from}:\n${text}`);
}
