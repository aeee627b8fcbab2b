import { usePool } from "../../support/engine.js";
import { conformance } from "./conformance.js";

conformance(usePool(), { runner: "node" });
