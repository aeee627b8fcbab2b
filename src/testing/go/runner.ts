export { commandRunner as goRunner } from "../command/runner.js";
