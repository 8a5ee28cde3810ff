package keypath

import "testing"

func TestPaths(t *testing.T) {
	name := WholeValue.Then(Select("Name"))
	lower, length := name.Then(Fold("ToLower")), name.Then(Length)
	if got := lower.Then(Lookup("seen")).String(); got != "seen[ToLower(value.Name)]" {
		t.Errorf("got %s", got)
	}
	if lower.Equal(length) || lower.Last().Name != "ToLower" {
		t.Errorf("two paths from one start share their steps: %v, %v", lower, length)
	}
	if !lower.Within(name) || name.Within(lower) || WholeValue.Then(Select("Names")).Within(name) {
		t.Error("Within must compare whole steps")
	}
	if !lower.Before(Lossy).Equal(name) || !name.Before(Index).Equal(name) {
		t.Error("Before must cut at the step, and only if there is one")
	}
}
