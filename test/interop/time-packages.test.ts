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

const ZONES = `import dateutil.tz
import pytz

ZONES = [pytz.utc, pytz.timezone("US/Central"), pytz.FixedOffset(90), dateutil.tz.gettz("Asia/Kolkata")]
`;

const CONVERTING = `from zones import ZONES


def convert(moment, zone):
    return moment.replace(tzinfo=zone)


def convert_to_own(moment, index):
    return convert(moment, ZONES[index])
`;

const ZONE_TESTS = `import datetime

import pytest
from convert import convert, convert_to_own

${ZONES}NOON = datetime.datetime(2020, 1, 10, 12, tzinfo=datetime.timezone.utc)
CLOCKS = list(enumerate(["12:00", "06:00", "13:30", "17:30"]))


@pytest.mark.parametrize("index, clock", CLOCKS)
def test_a_zone_of_the_test(index, clock):
    assert convert(NOON, ZONES[index]).strftime("%H:%M") == clock


@pytest.mark.parametrize("index, clock", CLOCKS)
def test_a_zone_of_the_library(index, clock):
    moment = convert_to_own(NOON, index)
    assert (moment, moment.strftime("%H:%M")) == (NOON, clock)
`;

test("tests that pass the time zones of pytz and dateutil, either way, are sealed", async () => {
  const task = await makeTask({
    repo: { "zones.py": ZONES, "convert.py": CONVERTING, "tests/test_zones.py": ZONE_TESTS },
    gold: { "convert.py": CONVERTING.replace("replace(tzinfo=zone)", "astimezone(zone)") },
    overlay: {},
    files: { Dockerfile: "RUN pip install pytz==2024.2 python-dateutil==2.9.0.post0\n" },
  });
  const { expected } = await new Evaluator({ pool: shared.pool }).prepare(task);
  expect(expected.unsealed).toEqual([]);
  expect(expected.deciding).toHaveLength(6);
});
