import type { TaskParts } from "./tasks.js";

/** One static program, and no C library, Python, bash or git. Its variables would break a process 1 that read them. */
export const BUSYBOX_DOCKERFILE = `ARG BASE
FROM $BASE AS packages
RUN apt-get update && apt-get install -y --no-install-recommends busybox-static \\
 && mkdir -p /out/bin /out/var/tmp && chmod 1777 /out/var/tmp && cp /bin/busybox /out/bin \\
 && chroot /out /bin/busybox --install -s /bin
FROM scratch
COPY --from=packages /out /
ENV PATH=/bin PYTHONHOME=/nowhere LD_LIBRARY_PATH=/nowhere
`;

export const SHELL_BUGGY = "middle() {\n  echo $(( $1 + $2 / 2 ))\n}\n";
export const SHELL_FIXED = "middle() {\n  echo $(( ( $1 + $2 ) / 2 ))\n}\n";

const RUN_TESTS = `count=0
check() {
  count=$((count + 1))
  if [ "$2" = "$3" ]; then echo "ok $count - $1"; else echo "not ok $count - $1"; failed=1; fi
}
. ./stats/core.sh
for file; do . "./$file"; done
echo "1..$count"
exit $((failed))
`;

/** A task in the shell's own language, whose tests report as TAP. */
export const SHELL_TASK = {
  repo: {
    "stats/core.sh": SHELL_BUGGY,
    runtests: RUN_TESTS,
    "tests/public.sh": 'check "from zero" "$(middle 0 8)" 4\ncheck "from two" "$(middle 2 8)" 5\n',
  },
  gold: { "stats/core.sh": SHELL_FIXED },
  overlay: { "tests/hidden.sh": 'check "test_secret_pair" "$(middle 10 20)" 15\n' },
  tests: {
    runner: "command",
    command: "sh runtests {tests}",
    report: { format: "tap" },
    public: ["tests/public.sh"],
    hidden: ["tests/hidden.sh"],
  },
  config: { schema_version: 2 },
} satisfies TaskParts;
