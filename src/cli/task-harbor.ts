import type { Command } from "commander";

export function addHarbor(importing: Command, exporting: Command): void {
  importing.command("harbor");
  exporting.command("harbor");
}
