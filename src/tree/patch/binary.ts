import { deflateSync, inflateSync } from "node:zlib";
import { formatBytes, LIMITS } from "../../limits.js";
import { PatchError } from "./error.js";

// Git's binary hunks: deflated bytes in base 85, in lines that each start with a letter for their length.

const DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
const LENGTHS = DIGITS.slice(10, 62);
const LINE_BYTES = LENGTHS.length;

export interface BinaryHunk {
  method: "literal" | "delta";
  size: number;
  lines: string[];
}

export function formatLiteral(content: Buffer): string {
  const packed = deflateSync(content, { level: 1 });
  const padded = Buffer.concat([packed, Buffer.alloc(3)]);
  const text = Buffer.alloc(Math.ceil(packed.length / LINE_BYTES) * 67);
  let end = 0;
  for (let start = 0; start < packed.length; start += LINE_BYTES) {
    const count = Math.min(LINE_BYTES, packed.length - start);
    text[end++] = LENGTHS.charCodeAt(count - 1);
    for (let at = start; at < start + count; at += 4, end += 5) {
      for (let digit = 4, word = padded.readUInt32BE(at); digit >= 0; digit--, word = Math.floor(word / 85)) {
        text[end + digit] = DIGITS.charCodeAt(word % 85);
      }
    }
    text[end++] = 0x0a;
  }
  return `literal ${content.length}\n${text.toString("latin1", 0, end)}\n`;
}

export function applyBinary(before: Buffer, hunk: BinaryHunk): Buffer {
  checkSize(hunk.size);
  try {
    const data = inflateSync(Buffer.concat(hunk.lines.map(decodeLine)), { maxOutputLength: hunk.size + 1 });
    if (data.length !== hunk.size) throw new RangeError();
    return hunk.method === "literal" ? data : applyDelta(before, data);
  } catch (error) {
    throw error instanceof PatchError ? error : new PatchError("its binary data is damaged");
  }
}

function decodeLine(line: string): Buffer {
  const count = LENGTHS.indexOf(line[0] ?? "?") + 1;
  if (count === 0 || line.length !== 1 + Math.ceil(count / 4) * 5) throw new RangeError();
  const bytes = Buffer.allocUnsafe(LINE_BYTES);
  for (let at = 0; at < count; at += 4) {
    let word = 0;
    for (let digit = 1; digit <= 5; digit++) word = word * 85 + DIGITS.indexOf(line.charAt((at / 4) * 5 + digit));
    bytes.writeUInt32BE(word, at);
  }
  return bytes.subarray(0, count);
}

/** A delta is the two sizes, then instructions that each copy from the old file or insert new bytes. */
function applyDelta(before: Buffer, delta: Buffer): Buffer {
  let at = 0;
  const readSize = () => {
    let size = 0;
    for (let shift = 0, byte = 0x80; byte & 0x80; shift += 7) {
      byte = delta.readUInt8(at++);
      size += (byte & 0x7f) * 2 ** shift;
    }
    return size;
  };
  const readFlagged = (flags: number) => {
    let value = 0;
    for (let byte = 0; flags >> byte; byte++) if ((flags >> byte) & 1) value += delta.readUInt8(at++) * 256 ** byte;
    return value;
  };
  if (readSize() !== before.length) throw new PatchError("its binary delta was made from another file");
  const after = Buffer.alloc(checkSize(readSize()));
  let end = 0;
  while (at < delta.length) {
    const code = delta.readUInt8(at++);
    const copies = code & 0x80;
    const start = copies ? readFlagged(code & 0x0f) : at;
    const count = copies ? readFlagged((code >> 4) & 0x07) || 0x10000 : code;
    if ((copies ? before : delta).copy(after, end, start, start + count) !== count) throw new RangeError();
    end += count;
    if (!copies) at += count;
  }
  if (end !== after.length) throw new RangeError();
  return after;
}

function checkSize(size: number): number {
  if (size <= LIMITS.fileBytes) return size;
  throw new PatchError(`it is larger than the limit of ${formatBytes(LIMITS.fileBytes)} for a changed file`);
}
