/** In a narrow window nothing is off to the side: each row of a table becomes a block of named cells. */
export const NARROW = `
@media (max-width: 900px) {
  thead { display: none; }
  table, tbody { display: block; }
  tbody tr { display: flex; flex-wrap: wrap; gap: 6px 18px; align-items: baseline; padding: 12px 0; }
  .scroll tbody :is(td, th) { width: auto; min-width: 0; max-width: 100%; padding: 0; text-align: left; }
  .scroll tbody tr > th { flex: 1 0 100%; font-weight: 600; }
  td:empty { display: none; }
  td::before { content: attr(data-label); display: block; color: var(--quiet); font-size: 11px; font-weight: 400; }
  td:is(.rank, .plot, .outcome, .flags)::before { content: none; }
  .leaderboard tbody tr > th { flex-basis: 80%; }
  .leaderboard tbody td.plot { flex: 1 0 calc(100% - 170px); align-self: end; padding: 0 6px; }
  .leaderboard tbody td:is(:nth-child(3), :nth-child(4)) { width: 60px; }
  .leaderboard .of { display: inline; }
  .leaderboard .stops span { display: inline-block; margin-right: 12px; }
  .episodes tbody tr > th { flex-basis: calc(100% - 130px); }
  .episodes tbody td.outcome { flex: 0 0 110px; text-align: right; }
  .scroll tbody td.flags { flex-basis: 100%; }
  .grid tbody tr { gap: 4px; align-items: end; }
  .grid tbody tr > td { flex: 1 1 90px; max-width: 50%; overflow-wrap: anywhere; }
  .cell { padding: 6px; }
}
@media (max-width: 600px) {
  body { padding-top: 16px; }
  .card { padding: 16px 14px; }
  .conclusion h2 { font-size: 17px; }
  .filters { display: grid; flex: 1 0 100%; grid-template-columns: 1fr 1fr; gap: 8px 12px; }
  .filters label { min-width: 0; }
  .filters :is(select, input) { flex: 1; width: 0; max-width: none; }
  .chart { grid-template-columns: 0 minmax(80px, 1fr) max-content; column-gap: 14px; }
  .row > .agent { grid-column: 1 / -1; }
  .line { grid-template-columns: 28px 28px minmax(0, 1fr); }
  .line code { word-break: break-all; }
  .note { padding-left: 12px; }
  .timeline > li { padding-left: 20px; }
  .timeline > li > details:not([open]) > summary { flex-wrap: wrap; }
  footer span + span { display: none; }
}
`;
