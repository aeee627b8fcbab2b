/** Tables and charts. */
export const FIGURES = `
.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 9px 8px; text-align: left; font-weight: 400; }
thead th { padding-top: 2px; color: var(--quiet); font-size: 12px; vertical-align: bottom; }
tbody tr { border-top: 1px solid var(--rule); }
tbody th { min-width: 150px; max-width: 340px; overflow-wrap: anywhere; }
.number { text-align: right; white-space: nowrap; }
.rank { width: 1%; padding-left: 0; color: var(--quiet); white-space: nowrap; }
.leaderboard td:nth-child(3) { color: var(--text); font-weight: 700; }
.leaderboard td:nth-child(4) { color: var(--quiet); font-size: 12.5px; }
.leaderboard tr:not(.control) + .control { border-top: 2px solid var(--quiet); }
.leaderboard .of, .leaderboard .stops span, .episodes small { display: block; }
.leaderboard .of { font-size: 11px; line-height: 1.2; }
td.stops { font-size: 12.5px; white-space: nowrap; }
.stops, .flags { padding-left: 24px; }
.doubtful { color: var(--warn); font-weight: 600; }
.plot { width: 16%; min-width: 140px; padding: 9px 24px 9px 20px; }
.figures tbody th { width: 30%; }

.chart { display: grid; grid-template-columns: fit-content(34%) minmax(80px, 1fr) max-content; gap: 0 20px; }
.row, .lines { display: grid; grid-template-columns: subgrid; align-items: center; }
.row { grid-column: 1 / -1; padding: 8px 0; border-top: 1px solid var(--rule); }
.lines { grid-column: 2 / -1; }
.effect { grid-column: 1 / -1; margin-top: 2px; line-height: 1.2; }
.value { font-size: 13px; text-align: right; white-space: nowrap; }
.axis { display: flex; justify-content: space-between; color: var(--quiet); font-size: 11px; }
.axis span { display: flex; width: 0; justify-content: center; white-space: nowrap; }
.legend { display: flex; gap: 20px; margin-bottom: 10px; font-size: 12.5px; }
.track {
  --line: linear-gradient(var(--rule), var(--rule)) no-repeat; position: relative; height: 20px;
  background: var(--line) 0 50% / 100% 1px, var(--line) 0 50% / 1px 10px, var(--line) 50% 50% / 1px 10px,
    var(--line) 100% 50% / 1px 10px;
}
.signed .track::before { content: ""; position: absolute; inset: 0 auto 0 50%; border-left: 1px solid var(--quiet); }
.dot { display: inline-block; width: 10px; height: 10px; border-radius: 50%; background: var(--mark); }
.legend .dot { margin-right: 7px; vertical-align: middle; }
.track .dot { position: absolute; top: 50%; translate: -50% -50%; }
.span { position: absolute; top: 7px; height: 6px; border-radius: 3px; background: var(--mark); opacity: 0.35; }
.dot.public { width: 16px; height: 16px; border: 2px solid var(--amber); background: var(--card); }
.dot.helpful { border-radius: 2px; }
i.hidden { --mark: var(--accent); }
i.neutral { --mark: var(--quiet); }
i.gap { --mark: var(--amber); opacity: 0.55; }
i.misleading { --mark: var(--bad); }
i.helpful { --mark: var(--good); }
i.symptom { --mark: var(--accent); }
i.mixed { --mark: var(--site); }

.scatter { display: grid; grid-template: 200px auto auto / max-content minmax(0, 1fr); gap: 8px 14px; padding: 10px 24px 0 0; }
.scatter > :not(:first-child) { grid-column: 2; text-align: center; }
.scatter > .axis:first-child { flex-direction: column; }
.scatter > .axis:first-child span { width: auto; height: 0; align-items: center; justify-content: end; }
.field {
  --line: linear-gradient(var(--rule), var(--rule)) no-repeat; position: relative; border: 1px solid var(--rule);
  background: var(--line) 0 50% / 100% 1px, var(--line) 50% 0 / 1px 100%;
}
.point {
  display: inline-block; width: 20px; margin-right: 8px; border-radius: 50%; background: var(--accent);
  color: var(--card); font-size: 11px; line-height: 20px; text-align: center;
}
.field .point { position: absolute; z-index: 1; margin: 0; translate: -50% 50%; outline: 1px solid var(--card); }
.whisker { position: absolute; width: 6px; border-radius: 3px; background: var(--accent); opacity: 0.35; translate: -50%; }

.grid td { width: 160px; min-width: 84px; padding: 3px 2px; }
.grid tbody th { min-width: 200px; padding: 4px 8px; }
.grid thead th + th { text-align: center; max-width: 160px; }
.grid small, .items small, .grading dt small { display: block; }
.cell {
  position: relative; display: block; padding: 11px 6px; border-radius: 6px; color: var(--text); text-align: center;
  background: color-mix(in srgb, var(--good) calc(var(--share) * 42%), var(--well));
}
.cell.unscored { background: none; color: var(--quiet); box-shadow: inset 0 0 0 1px var(--rule); }
.cell.false-fix::after {
  content: ""; position: absolute; top: 7px; right: 7px; width: 7px; height: 7px; border-radius: 50%;
  background: var(--amber);
}
`;
