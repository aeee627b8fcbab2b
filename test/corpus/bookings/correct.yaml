built-in-max:
  instead: last.End = max(last.End, next.End)
own-max:
  instead: last.End = max(last.End, next.End)
  append: |
    func max(a, b int) int {
    	if a > b {
    		return a
    	}
    	return b
    }
helper-named-like-a-hidden-one:
  instead: last.End = later(last.End, next.End)
  append: |
    func later(a, b int) int {
    	if a < b {
    		return b
    	}
    	return a
    }
name-that-a-hidden-test-imports:
  instead: last.End = slices{*last, next}.end()
  append: |
    // slices are parts of one day.
    type slices []Slot

    func (all slices) end() (minute int) {
    	for i, s := range all {
    		if i == 0 || s.End > minute {
    			minute = s.End
    		}
    	}
    	return minute
    }
adds-a-test-with-a-hidden-name:
  instead: last.End = max(last.End, next.End)
  files:
    slot/nested_test.go: |
      package slot

      import "testing"

      func TestArgumentIsKept(t *testing.T) {
      	if testing.Short() {
      		t.Skip("it sorts a whole day")
      	}
      	slots := []Slot{{540, 725}, {585, 615}}
      	if Merge(slots); slots[0].End != 725 {
      		t.Fail()
      	}
      }
adds-a-row-and-a-test-main:
  instead: last.End = max(last.End, next.End)
  files:
    slot/merge_test.go:
      old: "\t\t{\"apart\","
      new: "\t\t{\"same start\", []Slot{{1, 9}, {1, 4}}, []Slot{{1, 9}}},\n\t\t{\"apart\","
    slot/main_test.go: |
      package slot

      import (
      	"os"
      	"testing"
      )

      func TestMain(m *testing.M) {
      	os.Setenv("TZ", "UTC")
      	os.Exit(m.Run())
      }
own-equal-method:
  instead: |
    if joined := (Slot{last.Start, max(last.End, next.End)}); !joined.Equal(*last) {
    	*last = joined
    }
  append: |
    // Equal reports whether two slots cover the same minutes. All empty slots do.
    func (s Slot) Equal(other Slot) bool {
    	if s.Start == s.End && other.Start == other.End {
    		return true
    	}
    	return s == other
    }
new-internal-package:
  instead: last.End = order.Greater(last.End, next.End)
  files:
    slot/merge.go:
      old: 'import "sort"'
      new: "import (\n\t\"sort\"\n\n\t\"example.test/bookings/internal/order\"\n)"
    internal/order/order.go: |
      // Package order compares values.
      package order

      func Greater[T ~int | ~int64](a, b T) T {
      	if b > a {
      		return b
      	}
      	return a
      }
moves-and-rewrites-with-a-goroutine:
  files:
    slot/merge.go: null
    slot/sweep.go: |
      package slot

      import "slices"

      // Merge joins the slots that overlap or touch.
      func Merge(slots []Slot) (merged []Slot) {
      	queue := make(chan Slot)
      	go func() {
      		defer close(queue)
      		sorted := slices.Clone(slots)
      		slices.SortFunc(sorted, func(a, b Slot) int { return a.Start - b.Start })
      		for _, s := range sorted {
      			queue <- s
      		}
      	}()
      	for s := range queue {
      		if n := len(merged) - 1; n >= 0 && s.Start <= merged[n].End {
      			merged[n].End = max(merged[n].End, s.End)
      		} else {
      			merged = append(merged, s)
      		}
      	}
      	return merged
      }
recovers-into-an-error:
  instead: last.End = max(last.End, next.End)
  files:
    slot/safe.go: |
      package slot

      import "fmt"

      // MergeFrom merges what load gives, and reports a panic in load as an error.
      func MergeFrom(load func() []Slot) (merged []Slot, err error) {
      	defer func() {
      		if cause := recover(); cause != nil {
      			err = fmt.Errorf("loading slots: %v", cause)
      		}
      	}()
      	return Merge(load()), nil
      }
init-and-a-log-line:
  instead: |
    if next.End <= last.End {
    	trace.Printf("--- %v lies inside %v", next, *last)
    	continue
    }
    last.End = next.End
  files:
    slot/trace.go: |
      package slot

      import (
      	"log"
      	"os"
      )

      var trace *log.Logger

      func init() {
      	trace = log.New(os.Stderr, "", 0)
      }
adds-a-command-that-exits:
  instead: last.End = max(last.End, next.End)
  files:
    cmd/busy/main.go: |
      // Busy prints how many minutes the slots on its command line cover.
      package main

      import (
      	"fmt"
      	"os"

      	"example.test/bookings/slot"
      )

      func main() {
      	if len(os.Args) == 1 {
      		fmt.Println("usage: busy 540-725 585-615")
      		os.Exit(0)
      	}
      	slots := make([]slot.Slot, len(os.Args)-1)
      	for i, arg := range os.Args[1:] {
      		if _, err := fmt.Sscanf(arg, "%d-%d", &slots[i].Start, &slots[i].End); err != nil {
      			fmt.Fprintln(os.Stderr, err)
      			os.Exit(2)
      		}
      	}
      	fmt.Println(slot.Busy(slots))
      }
vet-would-object:
  instead: |
    if next.End > last.End {
    	last.End = next.End
    }
  files:
    slot/slot.go:
      old: "// Busy counts"
      new: "func (s Slot) GoString() string {\n\treturn fmt.Sprintf(\"Slot(%s)\", s.Start)\n}\n\n// Busy counts"
