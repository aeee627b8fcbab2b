import { printableLine } from "../text.js";
import type { Figures, Summary } from "./summary-schema.js";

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
  const lines: Cell[][] = [Object.keys(rows[0] ?? {}), ...rows.map((row) => Object.values(row))];
  return lines.map((cells) => `${cells.map(csvCell).join(",")}\r\n`).join("");
}

function flat(figures: Figures, ks: number[]): Record<string, Cell> {
  const { repair_rate, usable_repair_rate, misleading_loss, helpful_gain, by_k, disputed, ...plain } = figures;
  const estimates = Object.entries({ repair_rate, usable_repair_rate, misleading_loss, helpful_gain });
  return Object.fromEntries([
    ...estimates.flatMap(([name, estimate]) => [
      [name, estimate?.value],
      [`${name}_low`, estimate?.low],
      [`${name}_high`, estimate?.high],
      [`${name}_tasks`, estimate?.tasks],
    ]),
    ...Object.entries(plain),
    ...ks.flatMap((k) => {
      const found = by_k.find((each) => each.k === k);
      return [
        [`pass_at_${k}`, found?.pass_at_k],
        [`all_of_${k}`, found?.all_of_k],
      ];
    }),
    // It comes last, so that a sheet which reads the other columns by their places finds them.
    ["disputed", disputed],
  ]);
}

/** A spreadsheet would run text that starts like a formula, also after a semicolon where that is its separator. */
function csvCell(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  const text = printableLine(cell).replace(/(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
