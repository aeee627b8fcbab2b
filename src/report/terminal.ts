import { printableLine } from "../text.js";
import { cautions, tableNotes } from "./cautions.js";
import {
  agentsThatPlayed,
  COUNT_COLUMNS,
  type Column,
  DISPUTED_COLUMN,
  detailColumns,
  effectColumns,
  MAIN_COLUMNS,
  percent,
  RATE_COLUMNS,
  rankText,
  reviewReasons,
  SHARE_COLUMNS,
  splitNames,
  splitOf,
  stopsText,
} from "./columns.js";
import { conclusionOf } from "./conclusion.js";
import { adviceSpending } from "./conditions.js";
import type { AgentSummary, Summary } from "./summary-schema.js";

const WIDTH = 100;

type TextColumn = Pick<Column, "title"> & { text(agent: AgentSummary): string };

/** The leaderboard, for a terminal of 100 columns. */
export function leaderboardText(summary: Summary): string {
  const { agents, review } = summary;
  const { settings, modes } = splitNames(summary);
  const rate = (title: string, setting: string | null, mode: string | null): TextColumn => ({
    title,
    text: (agent) => percent(splitOf(agent, setting, mode)?.repair_rate?.value),
  });
  const splits = [
    ...(settings.length > 1 ? settings.map((setting) => rate(setting, setting, null)) : []),
    ...(modes.length > 1 ? modes.map((mode) => rate(mode, null, mode)) : []),
  ];
  const notes = [...tableNotes(summary), ...cautions(summary)];
  const toReview = review.slice(0, 5).map((each) => `review ${each.episode}: ${reviewReasons(each).join(", ")}`);
  if (review.length > toReview.length) toReview.push(`and ${review.length - toReview.length} more, in the report`);
  // One table has no room for the names beside every column, so disputes get theirs only where there are any.
  const main = agents.some(({ disputed }) => disputed > 0)
    ? [[...RATE_COLUMNS, ...COUNT_COLUMNS], SHARE_COLUMNS]
    : [[...RATE_COLUMNS, ...MAIN_COLUMNS.filter((column) => column !== DISPUTED_COLUMN)]];
  const stops = agentsThatPlayed(summary).map((agent) => `${agent.agent}: ${stopsText(agent)}`);
  const spending = adviceSpending(agents);
  if (spending) notes.push(`The advice came from ${summary.conditions.distractor_model}${spending}.`);
  const effects = effectColumns(agents);
  const { headline, paragraphs } = conclusionOf(summary);
  // It comes last, where a terminal leaves it in sight. The tables say all that there is to say of controls.
  const conclusion = agents.some(({ rank }) => rank !== null) ? [headline, ...paragraphs] : [];
  return [
    summary.title === undefined ? [] : wrap(printableLine(summary.title)),
    ...main.map((columns) => table("agent", agents, columns)),
    table("agent", agents, detailColumns(agents)),
    table("repair rate", agents, splits),
    ...[effects.slice(0, 3), effects.slice(3)].map((columns) => table("change, in points", agents, columns)),
    stops.length > 0 ? ["How episodes ended", ...stops.flatMap((line) => wrap(printableLine(line)))] : [],
    [...notes, ...toReview].flatMap((note) => wrap(printableLine(note))),
    conclusion.flatMap((paragraph) => wrap(printableLine(paragraph))),
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

/** A name that its column can't hold gets a line of its own, so that no two agents are cut to look alike. */
function table(heading: string, agents: AgentSummary[], columns: TextColumn[]): string[] {
  if (columns.length === 0) return [];
  const cells = columns.map(({ title, text }) => {
    const texts = [title, ...agents.map(text)];
    return texts.map((each) => each.padStart(2 + longest(texts)));
  });
  const ranks = agents.map(rankText);
  const indent = longest(ranks) && longest(ranks) + 1;
  const names = [heading, ...agents.map(({ agent, control }) => printableLine(agent) + (control ? " (control)" : ""))];
  const labels = names.map((name, at) => (ranks[at - 1] ?? "").padEnd(indent) + name);
  const figures = labels.map((_, at) => cells.map((texts) => texts[at]).join(""));
  const fitting = labels.filter((label) => widthOf(label) === label.length && label.length <= WIDTH - longest(figures));
  return labels.flatMap((label, at) => {
    const line = (start: string) => start.padEnd(longest(fitting)) + figures[at];
    return fitting.includes(label) ? line(label) : [...wrap(label), line("")];
  });
}

function longest(texts: string[]): number {
  return texts.reduce((most, { length }) => Math.max(most, length), 0);
}

/** Never too small: whatever is past the Latin, Greek and Cyrillic letters may take two columns. */
function widthOf(text: string): number {
  return text.length + (text.match(/[\u0530-\uffff]/g)?.length ?? 0);
}

function wrap(text: string): string[] {
  const lines = [""];
  for (const piece of text.match(/\s*\S{1,24}/gu) ?? []) {
    if (widthOf(lines.at(-1) + piece) > WIDTH) lines.push(`    ${piece.trimStart()}`);
    else lines[lines.length - 1] += piece.replace(/^\s{5,}/, " ");
  }
  return lines;
}
