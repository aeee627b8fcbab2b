import type { BatchOptions, Conversion } from "../authoring/batch.js";
import { EXIT, interruption } from "./exit.js";
import { print } from "./options.js";

/** Converts tasks, and prints each outcome as it comes. `lost` is what every task that is written loses. */
export async function runBatch(
  { json }: { json?: boolean | undefined },
  convert: (batch: Pick<BatchOptions, "signal" | "onConversion">) => Promise<Conversion[]>,
  lost?: readonly string[],
): Promise<void> {
  const { conversionText, conversionTotals } = await import("../authoring/batch.js");
  const tasks = await convert({
    signal: interruption(),
    onConversion: (conversion) => (json ? process.stderr : process.stdout).write(`${conversionText(conversion)}\n`),
  });
  const ok = tasks.every(({ status }) => status !== "refused");
  const wroteAny = tasks.some(({ status }) => status === "written");
  const losses = lost && wroteAny ? ["An exported task loses:", ...lost.map((line) => `- ${line}`)] : [];
  print(json, { schema_version: 1, ok, tasks, lost }, () => ["", ...losses, conversionTotals(tasks)].join("\n"));
  if (!ok) process.exitCode = EXIT.failed;
}
