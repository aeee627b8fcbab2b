import { z } from "zod";

// A container has no network. Its process 1 can listen on the container's own loopback, and pass each HTTP request that
// comes there to the controller, one at a time.

export interface PortSettings {
  port: number;
  /** The names of the headers that are passed on. */
  headers: readonly string[];
}

export const portRequestSchema = z.object({
  method: z.string(),
  path: z.string(),
  headers: z.record(z.string(), z.string().regex(/^[\x20-\x7e]*$/)),
});

export type PortRequest = z.output<typeof portRequestSchema> & { body: Buffer };

/** A response is its `head`, any `data`, and then its `end`. A client can tell one that is not `whole`. */
export type PortResponse =
  { part: "head"; status: number; contentType: string } | { part: "data" } | { part: "end"; whole: boolean };
