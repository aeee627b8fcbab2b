// A run records an image by its id, which differs between Docker's two image stores, and by its content, which doesn't.
import type { Manifest } from "./manifest.js";

type StoredAgent = Manifest["agents"][number];

export interface ImageRecord {
  image_id: string | null;
  image_content?: string | undefined;
}

export function imageRecord(image: { id: string; contentId: string }): Required<ImageRecord> {
  return { image_id: image.id, image_content: image.contentId };
}

/** By id, if one of them was stored by a version that recorded nothing else. */
export function isSameImage(a: ImageRecord, b: ImageRecord): boolean {
  return a.image_content && b.image_content ? a.image_content === b.image_content : a.image_id === b.image_id;
}

/** Makes the settings of these agents comparable: where any of them knows an image's content, that is its `image_id`. */
export function withOneIdForEachImage(agents: readonly StoredAgent[]): (agent: StoredAgent) => StoredAgent {
  const known = agents.map(({ settings }) => settings).filter(({ image_content }) => image_content);
  return (agent) => {
    const { image_content, ...settings } = agent.settings;
    const content = image_content ?? known.find(({ image_id }) => image_id === settings.image_id)?.image_content;
    return { ...agent, settings: content ? { ...settings, image_id: content } : settings };
  };
}
