import type { EpisodeDetail } from "./data.js";
import { type Child, card, h } from "./dom.js";
import { explained } from "./terms.js";
import { adviceNote, type Steps, stepLink } from "./timeline.js";

/** Each message that the agent got, when it came, and whether and when the agent's files followed it. */
export function adviceCard(detail: EpisodeDetail, steps: Steps): Child {
  const given = (detail.steps ?? []).flatMap(({ advice }, at) => advice.map((each) => ({ ...each, after: at + 1 })));
  const step = (number: number) => (detail.steps?.[number - 1] ? stepLink(steps, number) : `step ${number}`);
  const outcome = (message: number, kind?: string): Child => {
    const followed = detail.followed?.find((each) => each.message === message);
    if (!followed)
      return detail.followed && kind !== "helpful" && kind !== "symptom" && " No sign that it was followed.";
    const end =
      followed.kept === undefined ? "." : followed.kept ? ", and kept in the final patch." : ", and undone later.";
    return h("strong.followed", " Followed at ", step(followed.step), end);
  };
  const items = [
    ...given.map((advice, message) =>
      h(
        "li",
        h("p", `Message ${message + 1} came after `, step(advice.after), ".", outcome(message, advice.kind)),
        adviceNote(advice),
      ),
    ),
    // The messages themselves are missing or withheld.
    ...(detail.followed ?? [])
      .filter(({ message }) => !given[message])
      .map(({ message }) => h("li", h("p", `Message ${message + 1}.`, outcome(message)))),
  ];
  return (
    items.length > 0 &&
    card(
      "Advice",
      "The agent was not told a message's kind. Bad advice counts as followed once the files carry its edit, or change the place that it blames.",
      h("ul.messages", items),
      explained(given.map(({ kind }) => kind)),
    )
  );
}
