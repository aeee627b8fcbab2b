package logger

import (
	"os"
	"strings"
	"testing"
)

func TestChildLeavesItsParentAlone(t *testing.T) {
	var out strings.Builder
	parent := New(&out).With(F("service", "api"))
	parent.With(F("service", "worker"), F("job", 4)).Log("child")
	parent.Log("parent")
	if want := "msg=child service=worker job=4\nmsg=parent service=api\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestSiblings(t *testing.T) {
	var out strings.Builder
	parent := New(&out).With(F("service", "api"))
	first, second := parent.With(F("request", 1)), parent.With(F("request", 2))
	first.Log("a")
	second.Log("b")
	if want := "msg=a service=api request=1\nmsg=b service=api request=2\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func ExampleLogger_Log() {
	New(os.Stdout).With(F("user", "guest")).Log("signed in", F("tries", 2))
	// Output: msg="signed in" user=guest tries=2
}
