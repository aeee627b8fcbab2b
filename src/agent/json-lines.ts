import { AgentStop, type Episode } from "../episode/agent.js";
import { formatBytes, LIMITS } from "../limits.js";
import { abortable } from "../retry.js";

export const DEFAULT_STALL_SECONDS = 600;

/** The other end of the protocol: one JSON object a line, in both directions. */
export interface Peer {
  readonly output: AsyncIterable<Buffer>;
  write(line: string): void;
}

/** Plays an episode with a peer. Returns false if the peer's output ended before the episode did. */
export async function converse(episode: Episode, peer: Peer, stallSeconds: number): Promise<boolean> {
  const lines = readLines(peer.output);
  for (let observation = episode.first; ; ) {
    peer.write(`${JSON.stringify(observation)}\n`);
    if (observation.done) return true;
    const stall = new AbortController();
    const stalled = () => stall.abort(new AgentStop("agent_stalled", `the agent sent no action for ${stallSeconds} s`));
    const timer = setTimeout(stalled, stallSeconds * 1000);
    const line = await abortable(abortable(lines.next(), stall.signal), episode.signal).finally(() =>
      clearTimeout(timer),
    );
    if (line.done) return false;
    observation = await episode.step(line.value);
  }
}

/** Reads only as fast as lines are asked for. Blank lines are passed over, and count toward the next one's limit. */
async function* readLines(output: AsyncIterable<Buffer>): AsyncGenerator<string> {
  const parts: Buffer[] = [];
  let size = 0;
  const takeLine = () => Buffer.concat(parts.splice(0)).toString().trim();
  for await (const chunk of output) {
    for (let start = 0; start < chunk.length; ) {
      // Leading white space goes in one piece, so that a flood of blank lines costs little.
      const from = start;
      if (parts.length === 0)
        while (start < chunk.length && (chunk[start] as number) <= 0x20 && chunk[start] !== 0) start++;
      const newline = chunk.indexOf(0x0a, start);
      const end = newline < 0 ? chunk.length : newline + 1;
      size += end - from;
      if (size > LIMITS.messageBytes) {
        throw new AgentStop(
          "agent_flooded",
          `the agent sent more than ${formatBytes(LIMITS.messageBytes)} with no action's end`,
        );
      }
      if (end > start) parts.push(chunk.subarray(start, end));
      start = end;
      const line = newline < 0 ? "" : takeLine();
      if (line) {
        size = 0;
        yield line;
      }
    }
  }
  const last = takeLine();
  if (last) yield last;
}
