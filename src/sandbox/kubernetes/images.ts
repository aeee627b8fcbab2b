import { setMaxListeners } from "node:events";
import { InputError, NoEngineError, TaskError } from "../../errors.js";
import { once } from "../../retry.js";
import { hashTree, sha256 } from "../../tree/hash.js";
import type { Image, ImageStore, Recipe } from "../backend.js";
import { Publisher } from "../docker/push.js";
import { readPushedImage } from "./registry.js";

/** A host that Docker wouldn't take for a Docker Hub account, then any folders. */
const REGISTRY =
  /^(localhost|[a-z\d-]+(\.[a-z\d-]+)+|([a-z\d-]+|\[[a-f\d:]+\])(?=:))(:\d+)?(\/[a-z\d]+([._-]+[a-z\d]+)*)*$/;

export function checkRegistry(registry: string | undefined): string {
  if (!registry) throw new InputError("--backend kubernetes needs --registry HOST/PREFIX, which its nodes pull from");
  const prefix = registry.replace(/\/$/, "");
  if (REGISTRY.test(prefix)) return prefix;
  const shown = registry.replace(/[^/]*@/, "");
  throw new InputError(
    `--registry: expected HOST/PREFIX in lower case, such as registry.example/trap, and got ${shown}`,
  );
}

/**
 * Images that a cluster can pull. With a Docker engine, they are built there and pushed, under a tag made from their
 * recipe alone. Without one, they are found in the registry by that tag.
 */
export class ClusterImages implements ImageStore {
  /** The tag of each image's recipe, by the image's reference. */
  readonly #recipes = new Map<string, string>();
  readonly #made = new Map<string, Promise<Image>>();
  /** References by digest, by image id. */
  readonly #pushed = new Map<string, Promise<string>>();

  private constructor(
    private readonly prefix: string,
    private readonly engine: Publisher | NoEngineError,
    private readonly closed: AbortController,
  ) {}

  static async open(prefix: string): Promise<ClusterImages> {
    const closed = new AbortController();
    setMaxListeners(0, closed.signal);
    const engine = await Publisher.connect(closed.signal).catch((error) => {
      if (error instanceof NoEngineError) return error;
      throw error;
    });
    return new ClusterImages(prefix, engine, closed);
  }

  async find(reference: string): Promise<Image | undefined> {
    return this.engine instanceof Publisher ? this.engine.images.find(reference) : undefined;
  }

  pull(reference: string): Promise<Image> {
    return this.#make("pulled", reference, reference, (images) => images.pull(reference));
  }

  build(recipe: Recipe): Promise<Image> {
    const [base, runtime] = [recipe.base, recipe.runtime].map(
      (image) => this.#recipes.get(image?.reference ?? "") ?? "",
    );
    const content = `${base} ${hashTree(recipe.context)}${runtime}`;
    return this.#make(recipe.kind, content, `the ${recipe.kind} image`, (images) => images.build(recipe));
  }

  /** What a pod names the image by. One that was only found in the engine is pushed now. */
  byDigest(image: Image): Promise<string> {
    return once(this.#pushed, image.id, () => (this.engine as Publisher).push(image, `${this.prefix}/pulled`));
  }

  close(): void {
    this.closed.abort();
    if (this.engine instanceof Publisher) this.engine.close();
  }

  #make(kind: string, content: string, what: string, make: (images: ImageStore) => Promise<Image>): Promise<Image> {
    const { engine } = this;
    const [repository, tag] = [`${this.prefix}/${kind}`, `recipe-${sha256(content).slice(0, 32)}`];
    const pushNow = async (publisher: Publisher) => {
      const image = await make(publisher.images);
      return { image, byDigest: await publisher.push(image, repository, tag) };
    };
    return once(this.#made, `${repository}:${tag}`, async () => {
      const found = await (engine instanceof Publisher
        ? pushNow(engine)
        : readPushedImage(repository, tag, this.closed.signal));
      if (!found) {
        throw new TaskError(
          `${what} is not in the registry as ${repository}:${tag}, and can't be made here: ${(engine as Error).message}. ` +
            "Push it first, by a run with the same tasks, version and --registry from a machine that has Docker.",
        );
      }
      this.#recipes.set(found.image.reference, tag);
      this.#pushed.set(found.image.id, Promise.resolve(found.byDigest));
      return found.image;
    });
  }
}
