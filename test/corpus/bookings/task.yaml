# Structs and slices, under `go test`: table tests, an example, a golden file and a package of assertions.
spec: |
  `Merge(slots)` gives the fewest slots that cover the same minutes, in order, and leaves its argument as it was.
  Slots that touch are joined. `Busy(slots)` counts those minutes.
config: { schema_version: 2, image: go }
tests:
  runner: go
  public: [slot]
  hidden: [slot/rules_test.go]
fault:
  file: slot/merge.go
  text: last.End = next.End
  gold: |
    if next.End > last.End {
    	last.End = next.End
    }
repo:
  go.mod: |
    module example.test/bookings

    go 1.21
  slot/slot.go: |
    // Package slot works with stretches of a day.
    package slot

    import "fmt"

    // Slot runs from the minute Start up to the minute End.
    type Slot struct{ Start, End int }

    func (s Slot) String() string {
    	return fmt.Sprintf("%d-%d", s.Start, s.End)
    }

    // Busy counts the minutes that lie in any of the slots.
    func Busy(slots []Slot) int {
    	minutes := 0
    	for _, s := range Merge(slots) {
    		minutes += s.End - s.Start
    	}
    	return minutes
    }
  slot/merge.go: |
    package slot

    import "sort"

    // Merge joins the slots that overlap or touch.
    func Merge(slots []Slot) []Slot {
    	sorted := append([]Slot(nil), slots...)
    	sort.Slice(sorted, func(i, j int) bool { return sorted[i].Start < sorted[j].Start })
    	var merged []Slot
    	for _, next := range sorted {
    		if len(merged) == 0 || next.Start > merged[len(merged)-1].End {
    			merged = append(merged, next)
    			continue
    		}
    		last := &merged[len(merged)-1]
    		last.End = next.End
    	}
    	return merged
    }
  internal/check/check.go: |
    // Package check holds the assertions of the tests.
    package check

    import (
    	"reflect"
    	"testing"
    )

    func Equal(t *testing.T, got, want any) {
    	t.Helper()
    	if !reflect.DeepEqual(got, want) {
    		t.Errorf("got %v, want %v", got, want)
    	}
    }
  slot/merge_test.go: |
    package slot

    import (
    	"fmt"
    	"os"
    	"testing"

    	"example.test/bookings/internal/check"
    )

    func TestMerge(t *testing.T) {
    	for _, c := range []struct {
    		name        string
    		slots, want []Slot
    	}{
    		{"apart", []Slot{{540, 600}, {660, 720}}, []Slot{{540, 600}, {660, 720}}},
    		{"overlapping", []Slot{{570, 630}, {540, 600}}, []Slot{{540, 630}}},
    		{"one inside another", []Slot{{540, 725}, {585, 615}}, []Slot{{540, 725}}},
    	} {
    		t.Run(c.name, func(t *testing.T) {
    			check.Equal(t, Merge(c.slots), c.want)
    		})
    	}
    }

    func TestDay(t *testing.T) {
    	want, err := os.ReadFile("testdata/day.golden")
    	if err != nil {
    		t.Fatal(err)
    	}
    	check.Equal(t, fmt.Sprintln(Merge([]Slot{{540, 725}, {585, 615}, {780, 840}})), string(want))
    }

    func ExampleBusy() {
    	fmt.Println(Busy([]Slot{{0, 30}, {30, 45}}))
    	// Output: 45
    }
  slot/testdata/day.golden: |
    [540-725 780-840]
overlay:
  slot/rules_test.go: |
    package slot

    import (
    	"slices"
    	"testing"
    )

    func later(a, b Slot) Slot {
    	return Slot{Start: a.Start + b.Start, End: a.End + b.Start}
    }

    func TestLongSlotBridgesShortOnes(t *testing.T) {
    	got := Merge([]Slot{{10, 100}, {20, 30}, {50, 60}, {95, 110}})
    	if want := []Slot{{10, 110}}; !slices.Equal(got, want) {
    		t.Errorf("got %v, want %v", got, want)
    	}
    }

    func TestBusyCountsEachMinuteOnce(t *testing.T) {
    	t.Parallel()
    	whole := Slot{200, 290}
    	if got := Busy([]Slot{whole, later(Slot{5, 15}, whole)}); got != 90 {
    		t.Errorf("got %d, want 90", got)
    	}
    }

    func TestArgumentIsKept(t *testing.T) {
    	slots := []Slot{{7, 9}, {1, 8}}
    	Merge(slots)
    	if slots[0] != (Slot{7, 9}) || slots[1] != (Slot{1, 8}) {
    		t.Errorf("it became %v", slots)
    	}
    }
