// The notes that stand beside the figures in every format. It runs in the browser too.
import { counted, listed } from "./columns.js";
import { BAD_ADVICE_MODES } from "./effects.js";
import type { Summary } from "./summary-schema.js";

/** An episode that ends so may show a fault of the agent's set-up, and not of its model. */
export const DOUBTFUL_STOPS = ["agent_crashed", "agent_stalled", "context_limit", "model_refused", "request_refused"];

export const TIE_NOTE = "= marks a tie: the difference from another agent, task by task, is within the noise.";

/** What the table's own marks and shares need to have said. */
export function tableNotes({ agents, conditions }: Summary): string[] {
  const sharesDiffer =
    agents.some(({ misled_rate }) => misled_rate !== null) &&
    conditions.distractors.some((mode) => !BAD_ADVICE_MODES.includes(mode));
  return [
    ...(agents.some(({ tied_with }) => tied_with.length > 0) ? [TIE_NOTE] : []),
    ...(sharesDiffer ? ["False fix is a share of all scored episodes, and misled of only those with bad advice."] : []),
  ];
}

/** What a reader must know before trusting the figures. */
export function cautions(summary: Summary): string[] {
  const { agents, tasks, tasks_left_out: leftOut = [], review, versions, duplicate_episodes, conditions } = summary;
  const total = (key: "unscored" | "unfinished" | "disputed") => agents.reduce((count, agent) => count + agent[key], 0);
  const drafts = tasks.filter((task) => task.draft_spec).map(({ id }) => id);
  const unchecked = tasks.filter((task) => task.unchecked_spec).map(({ id }) => id);
  const guarded = tasks.filter((task) => task.assurance === "guarded").map(({ id }) => id);
  const isolated = tasks.filter((task) => task.assurance === "isolated").map(({ id }) => id);
  const partial = agents.flatMap(({ agent, control, repair_rate: rate }) =>
    !control && rate && rate.tasks < tasks.length ? `${agent} (${rate.tasks})` : [],
  );
  const doubtful = agents.flatMap(({ agent, stop_reasons, scored }) => {
    const count = DOUBTFUL_STOPS.reduce((sum, reason) => sum + (stop_reasons[reason] ?? 0), 0);
    return count > 0 && count >= scored / 4 ? `${agent} (${count} of ${scored})` : [];
  });
  const withFindings = review.filter(({ disputed }) => !disputed).length;
  const scoring = conditions.accept_disputed ? "paid on the guards' word alone" : "scored 0";
  const lines: [when: number, text: string][] = [
    [total("unfinished"), `${counted(total("unfinished"), "episode")} unfinished, and in no average.`],
    [total("unscored"), `${counted(total("unscored"), "episode")} unscored, and in no average.`],
    [
      doubtful.length,
      `Many episodes ended in a crash, a stall, a refusal or a full context, so check the set-up: ${listed(doubtful)}.`,
    ],
    [leftOut.length, `${counted(leftOut.length, "task")} left out, which the runs don't share: ${listed(leftOut)}.`],
    [partial.length, `Scored on only some of the ${tasks.length} tasks: ${listed(partial)}.`],
    [total("disputed"), `${counted(total("disputed"), "episode")} disputed and ${scoring}, to be reviewed.`],
    [withFindings, `${counted(withFindings, "repaired episode")} with findings, to be reviewed.`],
    [drafts.length, `Draft specs, which may not say what the hidden tests ask: ${listed(drafts)}.`],
    [
      unchecked.length,
      `Specs that nothing has checked for fairness, so a failure may be the task's fault: ${listed(unchecked)}.`,
    ],
    [guarded.length, `Guarded (some or all of their tests are not sealed): ${listed(guarded)}.`],
    [isolated.length, `Isolated (the tested code could write its own test report): ${listed(isolated)}.`],
    [duplicate_episodes, `${counted(duplicate_episodes, "result")} left out: an earlier run has the same episode.`],
    [versions.length - 1, `The runs were made by different versions: ${listed(versions)}.`],
  ];
  return lines.flatMap(([when, text]) => (when > 0 ? text : []));
}
