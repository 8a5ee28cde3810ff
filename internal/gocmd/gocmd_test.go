package gocmd

import (
	"slices"
	"strings"
	"testing"
)

func TestSplitFlags(t *testing.T) {
	got, err := splitFlags(" -a\t'-gcflags=-N -l'\n\"-tags=it's\" -b='x' ")
	if want := []string{"-a", "-gcflags=-N -l", "-tags=it's", "-b='x'"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	for value, want := range map[string]string{"'-a": "no closing quote", "-tags x": `"x" is not a flag`} {
		if _, err := splitFlags(value); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", value, err, want)
		}
	}
}

func TestIsOn(t *testing.T) {
	for args, want := range map[string]bool{"-fix": true, "--fix=1": true, "-fix=false -fix": true, "-fix -fix=false": false, "fix -fixed": false} {
		if got := IsOn(strings.Fields(args), "fix"); got != want {
			t.Errorf("%s: got %v", args, got)
		}
	}
}

func TestBatches(t *testing.T) {
	args := slices.Repeat([]string{strings.Repeat("p", 99)}, 1000)
	batches := Batches(args)
	if len(batches) != 5 || !slices.Equal(slices.Concat(batches...), args) {
		t.Errorf("%d batches with %d arguments", len(batches), len(slices.Concat(batches...)))
	}
}
