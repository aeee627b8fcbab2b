import { InputError } from "../../errors.js";
import { selectOnly } from "../../run/only.js";
import { IMAGE_NAME } from "../../task/schema.js";
import { type BatchOptions, type Conversion, convertEach } from "../batch.js";
import { StagedFolder } from "../staged-folder.js";
import { taskFiles } from "./files.js";
import { type Instance, readInstances } from "./instances.js";

export interface SwebenchOptions extends BatchOptions {
  /** In place of the official image. {instance_id} stands for the id, in lower case. */
  image?: string | undefined;
}

/** Writes a task for each of a file's instances. It needs no engine, and a file with a malformed record gives none. */
export async function importSwebench(file: string, options: SwebenchOptions): Promise<Conversion[]> {
  const { image } = options;
  if (image !== undefined && !IMAGE_NAME.test(image.replaceAll("{instance_id}", "id"))) {
    throw new InputError(`--image ${image}: is not the name of an image; only {instance_id} is replaced in it`);
  }
  const instances = await readInstances(file);
  return convertEach(selectOnly([...instances.keys()], options.only), { ...options, parallel: 1 }, async (id, dir) => {
    const files = taskFiles(instances.get(id) as Instance, image);
    using folder = new StagedFolder(dir);
    folder.write(files);
    folder.publish();
    return [];
  });
}
