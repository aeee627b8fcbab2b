import { printableLine } from "../text.js";
import { stopsText } from "./columns.js";
import { EFFECTS } from "./effects.js";
import type { Estimate, Figures, Summary } from "./summary-schema.js";

type Cell = string | number | boolean | null | undefined;

/** A row for each agent, then one for each of its splits. The columns are named as in summary.json. */
export function leaderboardCsv({ agents }: Summary): string {
  const ks = [...new Set(agents.flatMap(({ by_k }) => by_k.map(({ k }) => k)))].sort((a, b) => a - b);
  const rows = agents.flatMap(({ agent, control, rank, tied_with, splits, ...overall }) => [
    { agent, control, rank, tied: tied_with.length > 0, bug_setting: "all", distractor: "all", ...flat(overall, ks) },
    ...splits.map(({ bug_setting, distractor, ...figures }) => ({
      agent,
      control,
      rank: null,
      tied: null,
      bug_setting: bug_setting ?? "all",
      distractor: distractor ?? "all",
      ...flat(figures, ks),
    })),
  ]);
  // The columns that only some rows have come last.
  const names = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const lines = [names, ...rows.map((row: Record<string, Cell>) => names.map((name) => row[name]))];
  return lines.map((cells) => `${cells.map(csvCell).join(",")}\r\n`).join("");
}

/** Newer columns come after older ones, so that a sheet which reads columns by their places finds them. */
function flat(figures: Figures, ks: number[]): Record<string, Cell> {
  const { repair_rate, usable_repair_rate, misleading_loss, helpful_gain, by_k, disputed, ...rest } = figures;
  const { distractor_usage = {}, ...others } = rest;
  const always = { repair_rate, usable_repair_rate, misleading_loss, helpful_gain };
  const further: string[] = EFFECTS.map(({ field }) => field).filter((field) => field in others);
  return Object.fromEntries([
    ...Object.entries(always).flatMap(([name, estimate]) => estimateCells(name, estimate)),
    ...Object.entries({ ...others, stop_reasons: stopsText(figures, "") }).filter(([name]) => !further.includes(name)),
    ...ks.flatMap((k) => {
      const found = by_k.find((each) => each.k === k);
      return [
        [`pass_at_${k}`, found?.pass_at_k],
        [`all_of_${k}`, found?.all_of_k],
      ];
    }),
    ["disputed", disputed],
    ...EFFECTS.flatMap(({ field }) => (further.includes(field) ? estimateCells(field, figures[field]) : [])),
    ...Object.entries(distractor_usage).map(([name, value]) => [`distractor_${name}`, value]),
  ]);
}

function estimateCells(name: string, estimate: Estimate | null | undefined): [string, Cell][] {
  return [
    [name, estimate?.value],
    [`${name}_low`, estimate?.low],
    [`${name}_high`, estimate?.high],
    [`${name}_tasks`, estimate?.tasks],
  ];
}

/** A spreadsheet would run text that starts like a formula, also after a semicolon where that is its separator. */
function csvCell(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  const text = printableLine(cell).replace(/(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
