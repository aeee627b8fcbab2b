import { test } from "vitest";
import { conformance } from "../sandbox/conformance.js";
import { IN_MEMORY, NO_PYTHON } from "../sandbox/subjects.js";
import { useCluster } from "../support/cluster.js";
import { PROGRAMS } from "../support/programs.js";
import { access } from "./kubernetes-access.js";
import { capacity } from "./kubernetes-capacity.js";
import { deployment } from "./kubernetes-deployment.js";
import { faults } from "./kubernetes-faults.js";
import { images } from "./kubernetes-images.js";
import { pods } from "./kubernetes-pods.js";
import { verdicts } from "./kubernetes-verdicts.js";
import { expectThreeEpisodes } from "./program-episodes.js";

// One file, so that one cluster serves every test, one test at a time.
const cluster = useCluster();

for (const subject of [IN_MEMORY, NO_PYTHON]) conformance("Kubernetes", () => cluster.options, subject);
access(cluster);
images(cluster);
pods(cluster);
faults(cluster);
capacity(cluster);
deployment(cluster);
verdicts(cluster);

test("Codex plays in pods as it does on Docker", () =>
  expectThreeEpisodes(PROGRAMS["Codex, with tools in the request"], cluster.options));
