import { z } from "zod";
import { type Changes, isTreePath, type TreeFile } from "../tree/tree.js";

/** A frame is two big-endian 32-bit lengths, then a JSON header and a binary body of those lengths. */
export interface Frame {
  header: unknown;
  body: Buffer;
}

export function encodeFrame(header: unknown, body: readonly Buffer[] = []): Buffer {
  const json = Buffer.from(JSON.stringify(header));
  const frame = Buffer.concat([Buffer.alloc(8), json, ...body]);
  frame.writeUInt32BE(json.length, 0);
  frame.writeUInt32BE(frame.length - 8 - json.length, 4);
  return frame;
}

/** Throws on a frame past `limit` bytes before reading it, and on a stream that ends inside a frame. */
export async function* readFrames(stream: AsyncIterable<Buffer>, limit: number): AsyncGenerator<Frame> {
  const reader = new ByteReader(stream);
  while (await reader.hasMore()) {
    const lengths = await reader.read(8);
    const [headerSize, bodySize] = [lengths.readUInt32BE(0), lengths.readUInt32BE(4)];
    if (headerSize + bodySize > limit) throw new Error(`a frame of ${headerSize + bodySize} bytes is past the limit`);
    yield { header: JSON.parse((await reader.read(headerSize)).toString()), body: await reader.read(bodySize) };
  }
}

/** Reads exact counts of bytes from a stream, and pulls no more from it than they need. */
export class ByteReader {
  readonly #chunks: AsyncIterator<Buffer>;
  #pending: Buffer = Buffer.alloc(0);

  constructor(stream: AsyncIterable<Buffer>) {
    this.#chunks = stream[Symbol.asyncIterator]();
  }

  async hasMore(): Promise<boolean> {
    while (this.#pending.length === 0) {
      const next = await this.#chunks.next();
      if (next.done) return false;
      this.#pending = next.value;
    }
    return true;
  }

  async read(count: number): Promise<Buffer> {
    const bytes = Buffer.allocUnsafe(count);
    for (let filled = 0; filled < count; ) {
      if (!(await this.hasMore())) throw new Error("the stream was cut in the middle of a frame");
      const copied = this.#pending.copy(bytes, filled);
      this.#pending = this.#pending.subarray(copied);
      filled += copied;
    }
    return bytes;
  }
}

export const fileListSchema = z.array(
  z.object({
    path: z.string().refine(isTreePath),
    mode: z.enum(["100644", "100755", "120000"]).nullable(),
    size: z.int().nonnegative(),
  }),
);

/** A frame that carries files: the header lists them, and the body is their contents in that order. */
export function encodeFiles(header: object, changes: Changes): Buffer {
  const files = [...changes].map(([path, file]) => ({
    path,
    mode: file?.mode ?? null,
    size: file?.content.length ?? 0,
  }));
  const contents = [...changes.values()].flatMap((file) => (file ? [file.content] : []));
  return encodeFrame({ ...header, files }, contents);
}

export function decodeFiles(files: z.output<typeof fileListSchema>, body: Buffer): Changes {
  const changes = new Map<string, TreeFile | null>();
  let offset = 0;
  for (const { path, mode, size } of files) {
    const content = body.subarray(offset, offset + size);
    // A copy, unless it is most of the body: a small file must not keep a large frame alive.
    changes.set(path, mode && { mode, content: size > body.length / 2 ? content : Buffer.from(content) });
    offset += size;
  }
  if (offset !== body.length) throw new Error(`a frame lists ${offset} bytes of files and holds ${body.length}`);
  return changes;
}
