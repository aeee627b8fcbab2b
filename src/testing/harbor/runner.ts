export { commandRunner as harborRunner } from "../command/runner.js";
