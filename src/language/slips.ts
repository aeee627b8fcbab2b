import type { Slip } from "./language.js";

/** The slips of a language that has the usual comparisons, given how it spells its two logical operators and where they join conditions. */
export function slipsWith(and: string, or: string, within = /./): Slip[] {
  return [
    { mistake: "excludes_boundary", old: " < ", new: " <= " },
    { mistake: "excludes_boundary", old: " > ", new: " >= " },
    { mistake: "includes_boundary", old: " <= ", new: " < " },
    { mistake: "includes_boundary", old: " >= ", new: " > " },
    { mistake: "off_by_one", old: " + 1", new: "" },
    { mistake: "off_by_one", old: " - 1", new: "" },
    { mistake: "needs_both", old: ` ${or} `, new: ` ${and} `, within },
    { mistake: "needs_either", old: ` ${and} `, new: ` ${or} `, within },
  ];
}
