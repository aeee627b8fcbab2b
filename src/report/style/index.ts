import { BASE } from "./base.js";
import { EPISODE } from "./episode.js";
import { FIGURES } from "./figures.js";
import { NARROW } from "./narrow.js";

/** The style sheet of report.html. */
export const STYLE = BASE + FIGURES + EPISODE + NARROW;
