package dettest

import (
	"os"
	"testing"
)

// Resume runs first in one fresh process and then second in another, and gives
// both the same temporary folder. They report failures through the test's t.
// Nothing else that first changes is there for second, or for the caller.
func Resume(t testing.TB, first, second func(dir string)) {
	t.Helper()
	c := newCall(t)
	steps := []struct {
		name string
		run  func(dir string)
	}{{"first", first}, {"second", second}}
	if inFreshProcess() {
		for _, step := range steps {
			if c.id == wantedCall && step.name == os.Getenv(envStep) {
				failedBefore := t.Failed()
				if step.run(os.Getenv(envDir)); t.Failed() && !failedBefore {
					t.FailNow()
				}
				c.answer(nil)
			}
		}
		return
	}
	dir := t.TempDir()
	for _, step := range steps {
		if _, err := c.fresh(envStep+"="+step.name, envDir+"="+dir); err != nil {
			t.Errorf("dettest.Resume: in the %s function, %v\nreproduce with: %s", step.name, err, rerun(t))
			return
		}
	}
}
