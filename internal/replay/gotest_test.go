package replay

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestSteadyTests(t *testing.T) {
	const (
		passing = "generated a b\n=== RUN   TestA\n12:00:01 logged\n--- PASS: TestA (0.31s)\nPASS\nok  \tm/a\t0.312s\ndone\n"
		failing = "12:00:01 logged\n--- FAIL: TestB (0.00s)\n    --- FAIL: TestB/x (0.00s)\nFAIL\nFAIL\tm/b\t0.002s\n" +
			"ok  \tm/a\t(cached)\nFAIL\tm/c [build failed]\n"
		events = `{"Time":"2","Action":"fail","Package":"m/b","Test":"TestB","Elapsed":0.1}` + "\n" +
			`{"Time":"3","Action":"pass","Package":"m/a","Elapsed":0.2}` + "\n" +
			`{"Time":"4","Action":"fail","Package":"m/b","Elapsed":0.3}` + "\n"
	)
	script, goTest := []string{"make"}, []string{"go", "test"}
	for name, c := range map[string]struct {
		command      []string
		resultsOnly  bool
		output, want string
		failed       []string
	}{
		"times go":             {goTest, false, passing, "generated a b\n=== RUN   TestA\n12:00:01 logged\n--- PASS: TestA\nPASS\nok  \tm/a\ndone\n", nil},
		"only results":         {goTest, true, passing, "PASS m/a\n", nil},
		"a script's own lines": {script, true, passing, "generated a b\ndone\nPASS m/a\n", nil},
		"a failure's log": {script, true, failing, "FAIL m/b\nFAIL m/b.TestB\nFAIL m/b.TestB/x\nFAIL m/c\nPASS m/a\n",
			[]string{"m/b.TestB", "m/b.TestB/x", "m/c"}},
		"events":            {goTest, false, events, "FAIL m/b\nFAIL m/b.TestB\nPASS m/a\n", []string{"m/b.TestB"}},
		"a program's lines": {[]string{"go", "run", "."}, true, failing, failing, nil},
		"no tests":          {script, true, "ok\n--- a/file\n", "ok\n--- a/file\n", nil},
	} {
		t.Run(name, func(t *testing.T) {
			s, err := Open(&Options{Command: c.command, TestResultsOnly: c.resultsOnly})
			if err != nil {
				t.Fatal(err)
			}
			defer s.Close()
			path := filepath.Join(t.TempDir(), "stdout")
			if err := os.WriteFile(path, []byte(c.output), 0o666); err != nil {
				t.Fatal(err)
			}
			var r Result
			if err := s.steadyTests(&r, path); err != nil {
				t.Fatal(err)
			}
			if got, _ := os.ReadFile(path); string(got) != c.want || !slices.Equal(r.FailedTests, c.failed) {
				t.Errorf("got %q and failures %q, want %q and %q", got, r.FailedTests, c.want, c.failed)
			}
		})
	}
}
