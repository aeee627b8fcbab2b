package logfmt

import (
	"os"
	"strings"
	"testing"
)

func TestValues(t *testing.T) {
	for _, c := range []struct {
		name  string
		value any
		want  string
	}{
		{"a word", "ready", "k=ready\n"},
		{"a number", 2.5, "k=2.5\n"},
		{"nothing", "", "k=\"\"\n"},
		{"two lines", "a\nb", "k=\"a\\nb\"\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var out strings.Builder
			if err := Write(&out, []Field{{"k", c.value}}); err != nil || out.String() != c.want {
				t.Errorf("got %q and %v, want %q", out.String(), err, c.want)
			}
		})
	}
}

func TestLine(t *testing.T) {
	want, err := os.ReadFile("testdata/line.golden")
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	Write(&out, []Field{{"msg", "cache miss"}, {"query", "id=7"}, {"retry", false}})
	if out.String() != string(want) {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
