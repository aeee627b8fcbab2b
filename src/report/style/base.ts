const LIGHT = `
  color-scheme: light;
  --page: #f6f6f3; --card: #fff; --well: #f4f4f1; --rule: #e3e3de; --text: #1d2126; --quiet: #646b75;
  --accent: #2a5fc7; --good: #14734e; --bad: #b93434; --warn: #8f5700; --amber: #e39b1b; --site: #7040b8;`;

const DARK = `
  color-scheme: dark;
  --page: #121417; --card: #1a1d22; --well: #22262c; --rule: #30353d; --text: #e4e6ea; --quiet: #99a1ad;
  --accent: #7ea9ff; --good: #58c99a; --bad: #f58a86; --warn: #eab45a; --amber: #e0a23a; --site: #bd9cf5;`;

/** The themes, the frame of the page, and what every view uses. */
export const BASE = `
:root { ${LIGHT} }
:root[data-theme="dark"] { ${DARK} }
@media (prefers-color-scheme: dark) { :root:not([data-theme="light"]) { ${DARK} } }

* { box-sizing: border-box; }
[hidden] { display: none !important; }
body {
  max-width: 1240px; margin: 0 auto; padding: 28px clamp(12px, 3vw, 32px); background: var(--page); color: var(--text);
  font: 14px/1.5 system-ui, sans-serif; font-variant-numeric: tabular-nums;
}
h1, h2, h3, p, ul, ol, dl, dd, pre { margin: 0; padding: 0; }
h1 { font-size: 21px; letter-spacing: -0.02em; }
h2 { font-size: 16px; margin-bottom: 12px; }
h3 { font-size: 14px; }
h2, h3, p, li, dd, code, .agent, .note { overflow-wrap: anywhere; }
code, pre { font: 12.5px/1.55 ui-monospace, Menlo, Consolas, monospace; }
pre { padding: 10px 12px; margin-top: 6px; border-radius: 6px; background: var(--well); }
pre, .line code, .said, .advice p { white-space: pre-wrap; overflow-wrap: anywhere; }
pre, .items { max-height: 440px; overflow-y: auto; }
small, .quiet, .explanation, dt, summary, footer, label, .empty { color: var(--quiet); font-weight: 400; }
small { font-size: 12px; }
a { color: var(--accent); text-decoration: none; }
a:hover { text-decoration: underline; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
main:focus-visible { outline: none; }
summary { cursor: pointer; font-size: 12.5px; width: fit-content; }
details { margin-top: 6px; }
button, select, input {
  max-width: 124px; height: 30px; padding: 0 8px; border: 1px solid var(--rule); border-radius: 6px;
  background: var(--card); color: var(--text); font: inherit; font-size: 13px;
}
button { cursor: pointer; white-space: nowrap; }

header, footer, .live, .links, .toolbar, .filters, .tabs, .pager, label { display: flex; gap: 8px 16px; align-items: center; }
header, footer, .live, .toolbar, .filters { flex-wrap: wrap; justify-content: space-between; }
header { row-gap: 2px; }
header h1 { flex: 1; overflow-wrap: anywhere; }
header > :is(p, .live) { flex-basis: 100%; }
.live {
  margin-top: 10px; padding: 4px 16px; border-radius: 10px;
  background: color-mix(in srgb, var(--accent) 13%, var(--card));
}
.links { flex-wrap: wrap; gap: 2px 10px; margin-bottom: 8px; font-size: 13px; }
footer { margin-top: 24px; font-size: 12px; }
.toolbar { min-height: 34px; margin: 20px 0 16px; gap: 12px 24px; }
.filters { justify-content: start; }
label { gap: 6px; font-size: 13px; }
.tabs { gap: 4px; }
.tabs a { padding: 6px 14px; border-radius: 99px; color: var(--quiet); }
.tabs a[aria-current] { background: var(--text); color: var(--page); }
.pager { justify-content: center; margin-top: 16px; }
.pager.above { margin: 0; }
.back { margin-right: auto; }

.view, .pair { display: grid; gap: 16px; grid-template-columns: minmax(0, 1fr); }
.pair { grid-template-columns: repeat(auto-fit, minmax(min(480px, 100%), 1fr)); }
.card { padding: 20px 24px; border: 1px solid var(--rule); border-radius: 12px; background: var(--card); }
.conclusion h2 { margin-bottom: 8px; font-size: 20px; letter-spacing: -0.01em; line-height: 1.3; }
.conclusion p { max-width: 110ch; }
.conclusion p + p { margin-top: 8px; }
.conclusion .scope { margin-bottom: 10px; color: var(--warn); font-size: 13px; }
.glossary { margin-top: 14px; columns: 300px; column-gap: 28px; color: var(--quiet); font-size: 12px; }
.glossary div { padding-bottom: 4px; break-inside: avoid; }
.glossary :is(dt, dd) { display: inline; }
.glossary dt { margin-right: 3px; color: var(--text); }
:is(.glossary, .key) + .scroll { margin-top: 14px; }
.explanation { font-size: 13px; }
h2 + .explanation { margin: -10px 0 14px; }
.after, .empty, .scroll + *, .facts + pre { margin-top: 14px; }
.notices {
  padding: 10px 16px 10px 32px; border-radius: 10px; font-size: 13px;
  background: color-mix(in srgb, var(--amber) 13%, var(--card));
}
.tag {
  --tone: var(--quiet); display: inline-block; margin: 1px 4px 1px 0; padding: 0 8px; border-radius: 10px;
  background: color-mix(in srgb, var(--tone) 12%, transparent); color: var(--tone);
  font-size: 11.5px; font-weight: 400; line-height: 20px; vertical-align: 1px;
}
.agent .tag, td .tag { white-space: nowrap; }
:is(h2, h3, p, th, aside) > .tag { margin: 0 0 0 6px; }
.tag.good { --tone: var(--good); }
.tag.bad { --tone: var(--bad); }
.tag.warn { --tone: var(--warn); }
.tag.site { --tone: var(--site); }
`;
