package dettest

import (
	"bytes"
	"errors"
	"testing"
)

const otherInputsHint = "a fresh process runs the test from its start, so it has other inputs if they are drawn at random, " +
	"as by testing/quick, rapid or a fuzz test; dettest.StableFor hands them over\n"

// Stable checks that f returns the same bytes on many calls, in fresh
// processes, and under other time zones and locales.
//
// Each process makes the inputs of f for itself. For random ones, use [StableFor].
func Stable(t testing.TB, f func() []byte) {
	t.Helper()
	c := newCall(t)
	want := bytes.Clone(f())
	if inFreshProcess() {
		if c.id == wantedCall {
			c.answer(want)
		}
		return
	}
	d, err := (&trial{
		want:  [][]byte{want},
		again: func(int) []byte { return f() },
		fresh: func(env ...string) ([][]byte, error) {
			got, err := c.fresh(env...)
			return [][]byte{got}, err
		},
	}).run()
	switch {
	case errors.Is(err, errNotReached):
		t.Errorf("dettest.Stable: %v%s", err, otherInputsHint)
	case err != nil:
		t.Errorf("dettest.Stable: %v", err)
	case d != nil:
		hint := ""
		if d.call == 0 && d.env == nil {
			hint = otherInputsHint
		}
		t.Errorf("dettest.Stable: the result differs %s\n%s\n%sreproduce with: %s", d.when(), contrast(d.want, d.got), hint, d.inEnvironment(rerun(t)))
	}
}
