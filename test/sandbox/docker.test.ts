import { conformance } from "./conformance.js";
import { IN_MEMORY, NO_PYTHON, ON_DISK } from "./subjects.js";

for (const subject of [IN_MEMORY, ON_DISK, NO_PYTHON]) conformance("Docker", () => ({}), subject);
