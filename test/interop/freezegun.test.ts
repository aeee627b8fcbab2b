import { expect, test } from "vitest";
import { Evaluator } from "../../src/grading/evaluator.js";
import { usePool } from "../support/engine.js";
import { makeTask } from "../support/tasks.js";

const shared = usePool();

const LIBRARY = `import datetime


def days_until(day):
    return (day - datetime.date.today()).days + 1
`;

const TESTS = `import datetime

from freezegun import freeze_time

from deadline import days_until

DAY = datetime.date(2020, 1, 10)


@freeze_time("2020-01-01")
def test_frozen():
    assert days_until(DAY) == 9


def test_moved_and_released():
    with freeze_time("2020-01-01") as clock:
        clock.move_to("2020-01-08")
        assert days_until(DAY) == 2
    assert days_until(DAY) < -1000
`;

test("tests that freeze, move and release the clock with freezegun are sealed", async () => {
  const task = await makeTask({
    repo: { "deadline.py": LIBRARY, "tests/test_deadline.py": TESTS },
    gold: { "deadline.py": LIBRARY.replace(" + 1", "") },
    overlay: {},
    files: { Dockerfile: "RUN pip install freezegun==1.5.2\n" },
  });
  expect(await new Evaluator({ pool: shared.pool }).grade(task, task.hidden.goldPatch)).toMatchObject({
    verdict: "repaired",
    sealing: { tests: 2, sealed: 2, deciding: 2, deciding_sealed: 2 },
  });
});
