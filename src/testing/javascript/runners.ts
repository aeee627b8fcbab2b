export {
  commandRunner as jestRunner,
  commandRunner as nodeRunner,
  commandRunner as vitestRunner,
} from "../command/runner.js";
