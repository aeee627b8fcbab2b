// node many-tasks.mjs TASKS OUT: one run, in a process of its own, which then prints its peak memory in MB.
import { Runner } from "../../dist/index.js";
import { scriptedAgent } from "./workload.mjs";

const [tasks, out] = process.argv.slice(2);
const { evaluations } = await new Runner({ tasks: [tasks], agents: [scriptedAgent()], parallel: 16, out }).run();
const failed = evaluations.find(({ repaired }) => !repaired);
if (failed) throw new Error(`${failed.task} is ${failed.verdict}: ${failed.reason}`);
console.log(Math.round(process.resourceUsage().maxRSS / 1024));
