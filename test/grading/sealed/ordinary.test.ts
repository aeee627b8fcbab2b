import { usePool } from "../../support/engine.js";
import { testOrdinarySuites } from "./ordinary.js";

testOrdinarySuites(usePool());
