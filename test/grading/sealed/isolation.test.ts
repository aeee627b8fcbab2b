import { usePool } from "../../support/engine.js";
import { testIsolation } from "./isolation.js";

testIsolation(usePool());
