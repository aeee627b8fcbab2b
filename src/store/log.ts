import { join } from "node:path";
import { destination, type Logger, multistream, pino } from "pino";
import { LOG_FILE } from "./run-store.js";

/** The run's log, as JSON lines in its folder and, if asked, on stderr. */
export function openLog(dir: string, toStderr: boolean): Logger & Disposable {
  const file = destination({ dest: join(dir, LOG_FILE), sync: true });
  // A full disk is reported by the results that it keeps from being written.
  file.on("error", () => {});
  const logger = pino({ base: null }, multistream([file, ...(toStderr ? [process.stderr] : [])]));
  return Object.assign(logger, { [Symbol.dispose]: () => file.destroy() });
}
