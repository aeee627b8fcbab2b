import { printableLine } from "../text.js";
import { cautions, tableNotes } from "./cautions.js";
import {
  agentsThatPlayed,
  type Column,
  detailColumns,
  effectColumns,
  MAIN_COLUMNS,
  RATE_COLUMNS,
  rankText,
  reviewReasons,
  stopsText,
} from "./columns.js";
import { conclusionOf } from "./conclusion.js";
import { conditionsText, dateText } from "./conditions.js";
import type { AgentSummary, Figures, Summary } from "./summary-schema.js";

/** The leaderboard, in GitHub's Markdown. `began` holds the time at which each run did. */
export function leaderboardMarkdown(summary: Summary, began: readonly string[] = []): string {
  const { agents, review } = summary;
  const main = [...RATE_COLUMNS, ...MAIN_COLUMNS];
  const details = [...detailColumns(agents), ...effectColumns(agents)];
  const name = ({ agent, control }: AgentSummary) => escaped(agent) + (control ? " *(control)*" : "");
  const splits = agents.flatMap((agent) =>
    agent.splits.map(
      (split): Row => [[name(agent), split.bug_setting ?? "all", escaped(split.distractor ?? "all")], split],
    ),
  );
  const played = agentsThatPlayed(summary);
  const { headline, paragraphs } = conclusionOf(summary);
  const blocks = [
    `# ${escaped(summary.title ?? "Leaderboard")}`,
    escaped([dateText(began), conditionsText(summary)].filter(Boolean).join(" · ")),
    `**${escaped(headline).trimStart()}**`,
    ...paragraphs.map(escaped),
    table(
      ["rank", "agent"],
      main,
      agents.map((agent) => [[rankText(agent), name(agent)], agent]),
    ),
    ...tableNotes(summary),
    bullets(cautions(summary).map(escaped)),
    "## More figures",
    table(
      ["agent"],
      details,
      agents.map((agent) => [[name(agent)], agent]),
    ),
    played.length > 0 && "## How episodes ended",
    bullets(played.map((agent) => `${name(agent)}: ${escaped(stopsText(agent))}`)),
    "## By bug setting and distractor mode",
    table(["agent", "bug", "distractor"], main, splits),
    review.length > 0 && "## To review",
    bullets(review.map((each) => escaped(`${each.episode}: ${reviewReasons(each).join(", ")}`))),
    "## The columns",
    bullets([...main, ...details].map(({ title, help }) => `**${title}**: ${help}`)),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

type Row = [labels: string[], figures: Figures];

function table(headings: string[], columns: Column[], rows: Row[]): string {
  return [
    [...headings, ...columns.map(({ title }) => title)],
    [...headings.map(() => "---"), ...columns.map(() => "--:")],
    ...rows.map(([labels, figures]) => [...labels, ...columns.map(({ text }) => text(figures).replace("<", "\\<"))]),
  ]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}

function bullets(items: string[]): string {
  return items.map((item) => `- ${item}`).join("\n");
}

function escaped(text: string): string {
  return printableLine(text)
    .replace(/[\\`*_[\]|~$#@]|:(?=\/\/)|(?<=www)\./gi, "\\$&")
    .replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`);
}
