/// <reference lib="dom" />

export type Child = Node | string | false | null | undefined | Child[];

/** Makes an element from "tag.class.class". This is the page's only way to show a string, and it is always as text. */
export function h(selector: string, ...children: Child[]): HTMLElement {
  const [tag = "", ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  const add = (child: Child): void => {
    if (Array.isArray(child)) child.forEach(add);
    else if (child) element.append(typeof child === "string" ? visible(child) : child);
  };
  add(children);
  return element;
}

export function withAttributes(element: HTMLElement, attributes: Record<string, string | false>): HTMLElement {
  for (const [name, value] of Object.entries(attributes)) if (value !== false) element.setAttribute(name, value);
  return element;
}

export function card(title: string, explanation: string, ...children: Child[]): HTMLElement {
  return h("section.card", h("h2", title), explanation && h("p.explanation", explanation), children);
}

/** In a narrow window each row becomes a block, where a cell is named by the heading that it carries. */
export function dataTable(kind: string, headings: Child[], rows: HTMLElement[]): HTMLElement {
  const head = headings.map((heading) =>
    withAttributes(heading instanceof HTMLTableCellElement ? heading : h("th", heading), { scope: "col" }),
  );
  const labels = head.map(({ textContent }) => textContent ?? "");
  for (const row of rows)
    for (const [at, cell] of [...row.children].entries()) cell.setAttribute("data-label", labels[at] ?? "");
  return h("div.scroll", h(`table.${kind}`, h("thead", h("tr", head)), h("tbody", rows)));
}

export function glossary(terms: [term: string, meaning: string][]): Child {
  return (
    terms.length > 0 &&
    h("dl.glossary", ...terms.map(([term, meaning]) => h("div", h("dt", term), " ", h("dd", meaning))))
  );
}

export function noticeList(notices: string[]): Child {
  return notices.length > 0 && h("ul.notices", ...notices.map((notice) => h("li", notice)));
}

export function agentName(name: string, control: boolean): HTMLElement {
  return h("span.agent", h("bdi", name), control && [" ", h("span.tag", "control")]);
}

/** Control characters would hide or reorder what stands around them, so they are shown as escapes. */
function visible(text: string): string {
  return text.replace(
    /(?!\r\n|\r$)[^\P{Cc}\n\t]|\p{Bidi_Control}/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
