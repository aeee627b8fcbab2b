/** One episode, or two side by side. */
export const EPISODE = `
.facts { display: flex; flex-wrap: wrap; gap: 10px 32px; }
.facts dt { font-size: 12px; }
.grading > div { display: flex; flex-wrap: wrap; gap: 4px 16px; padding: 10px 0; border-top: 1px solid var(--rule); }
.grading > div:last-child { padding-bottom: 0; }
.grading dt { width: 220px; color: var(--text); font-size: 13px; }
.grading dd { flex: 1 1 300px; }
.episode h2 .verdict { font-size: 13px; font-weight: 600; }
.compare summary { color: var(--accent); font-size: 13px; }
.compare .items { margin-top: 6px; }
.failing { margin-top: 14px; padding-top: 14px; border-top: 1px solid var(--rule); }
.test { margin: 12px 0; }
.messages > li + li { margin-top: 16px; }
.messages .advice { margin-top: 6px; }
.followed { color: var(--warn); }
.followed a { text-decoration: underline; }
body:has(.compared) { max-width: 1800px; }
.compared { grid-template-columns: repeat(auto-fit, minmax(min(420px, 100%), 1fr)); }
.side { display: flex; flex-direction: column; gap: 6px; }
.side > .card { flex: 1; }
.side > .empty { margin: 0 4px; }
.whose { margin: 4px 4px 0; font-size: 13px; }
.items, .messages { list-style: none; }
.items li + li { margin-top: 3px; }
.file, .diff { border: 1px solid var(--rule); border-radius: 8px; overflow: hidden; background: var(--card); }
.file + .file { margin-top: 14px; }
.file h3 { padding: 8px 12px; background: var(--well); }
.diff { margin-top: 6px; }
.file .diff { margin: 0; border: 0; border-radius: 0; }
.line { display: grid; grid-template-columns: 40px 40px minmax(0, 1fr); }
.line span { padding-right: 8px; color: var(--quiet); font-size: 11px; line-height: 19px; text-align: right; }
.line span { user-select: none; }
.line.meta { color: var(--quiet); }
.line.added { background: color-mix(in srgb, var(--good) 13%, transparent); }
.line.removed { background: color-mix(in srgb, var(--bad) 12%, transparent); }
.note, .advice {
  --tone: var(--amber); padding: 5px 12px; border-left: 3px solid var(--tone); font-size: 12.5px;
  background: color-mix(in srgb, var(--tone) 12%, var(--card));
}
.note { padding-left: 77px; }
.note.site { --tone: var(--site); color: var(--site); }
.advice { margin-top: 10px; padding: 10px 14px; border-radius: 0 8px 8px 0; font-size: 13px; }
.advice p { margin-top: 4px; }
.timeline { margin-top: 16px; list-style: none; counter-reset: step; }
.timeline > li { position: relative; margin-left: 12px; padding: 1px 0 5px 28px; border-left: 1px solid var(--rule); }
.timeline > li:last-child { padding-bottom: 0; border-color: transparent; }
.timeline > li::before {
  counter-increment: step; content: counter(step); position: absolute; top: 0; left: 0; translate: -50%;
  min-width: 24px; border: 1px solid var(--rule); border-radius: 12px; background: var(--card); color: var(--quiet);
  font-size: 11px; line-height: 22px; text-align: center;
}
.timeline > li > details { margin: 0; scroll-margin-top: 24px; }
.timeline > li > details[open] { margin-bottom: 14px; }
.timeline > li > details > summary { display: flex; gap: 0 8px; align-items: baseline; width: auto; color: var(--text); }
.timeline > li > details > summary:hover { background: var(--well); }
.timeline > li > details[open] > summary { flex-wrap: wrap; }
.timeline > li > details:not([open]) > summary code { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.timeline summary :is(b, .tag) { flex: none; max-width: 100%; margin: 0; }
.timeline > .named::before { border-color: var(--accent); background: var(--accent); color: var(--card); }
.said { margin: 6px 0; font-style: italic; }
`;
