package logger_test

import (
	"fmt"
	"strings"
	"testing"

	"example.test/logs/logger"
)

// atEachDepth checks loggers that were given 0 to 12 fields, one at a time.
func atEachDepth(t *testing.T, check func(base *logger.Logger) (last string)) {
	for depth := range 13 {
		var out strings.Builder
		base, inherited := logger.New(&out), ""
		for i := range depth {
			base = base.With(logger.F(fmt.Sprint("k", i), i))
			inherited += fmt.Sprintf(" k%d=%d", i, i)
		}
		want := "msg=end" + inherited + " " + check(base) + "\n"
		if !strings.HasSuffix(out.String(), want) {
			t.Errorf("at depth %d the output is %q, and must end with %q", depth, out.String(), want)
		}
	}
}

func TestLaterSiblingChangesNothing(t *testing.T) {
	atEachDepth(t, func(base *logger.Logger) string {
		elder := base.With(logger.F("id", "elder"))
		base.With(logger.F("id", "younger"))
		elder.Log("end")
		return "id=elder"
	})
}

func TestParentsLineChangesNoChild(t *testing.T) {
	atEachDepth(t, func(base *logger.Logger) string {
		child := base.With(logger.F("id", "child"))
		base.Log("between", logger.F("took", "3ms"))
		child.Log("end")
		return "id=child"
	})
}

func TestCallerMayReuseItsSlice(t *testing.T) {
	atEachDepth(t, func(base *logger.Logger) string {
		passed := []logger.Field{logger.F("id", "kept")}
		child := base.With(passed...)
		passed[0].Value = "lost"
		child.Log("end")
		return "id=kept"
	})
}
