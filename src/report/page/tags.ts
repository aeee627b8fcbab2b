import type { EpisodeRow } from "./data.js";
import { type Child, h } from "./dom.js";
import { hasScore, taskOf } from "./state.js";
import { wordsOf } from "./terms.js";

export function verdictTag(row: EpisodeRow): HTMLElement {
  const tone = row.verdict === "repaired" ? "good" : hasScore(row) ? "bad" : "";
  return h(`span.tag.verdict.${tone}`, wordsOf(row.verdict));
}

export function flagTags({ flags }: EpisodeRow): Child {
  return flags.map((flag) => h("span.tag.warn", flag));
}

/** The task's bug setting, and what makes its results less sure. */
export function taskMarks(id: string): string[] {
  const task = taskOf(id);
  const marks = [
    task?.bug_setting,
    task?.assurance !== "sealed" && task?.assurance,
    task?.draft_spec && "draft spec",
    task?.unchecked_spec && "unchecked spec",
  ];
  return marks.flatMap((mark) => mark || []);
}

export function taskTags(id: string): Child {
  return taskMarks(id).map((mark) => h(mark === taskOf(id)?.bug_setting ? "span.tag" : "span.tag.warn", mark));
}
