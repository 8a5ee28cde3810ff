package replay

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
)

// The lines of go test, which is known by its output, so also under make.
var (
	testLine    = regexp.MustCompile(`^(\s*--- (PASS|FAIL|SKIP): (.+)) \(\d+\.\d\ds\)`)
	packageLine = regexp.MustCompile(`^((ok  |FAIL)\t(\S+))(?:\t\d+\.\d{3}s|\t\(cached\)| \[\w+ failed\])`)
	openingLine = regexp.MustCompile(`^(?:=== RUN |goos: |-test\.shuffle )`)
)

// A testResult is the end of one test or, with no name, of a package's tests.
type testResult struct {
	status, pkg, name string
	isEmpty           bool // the package had no tests to run
}

// readTestLine returns the result that a line gives, if any, and whether it is an event of go test -json.
func readTestLine(line []byte) (r testResult, isEvent bool) {
	switch {
	case bytes.HasPrefix(line, []byte(`{"`)) && bytes.Contains(line, []byte(`"Action":"`)):
		var event struct{ Action, Package, ImportPath, Test string }
		if json.Unmarshal(line, &event) != nil || event.Package+event.ImportPath == "" {
			return r, false
		}
		if slices.Contains([]string{"pass", "fail", "skip"}, event.Action) {
			r = testResult{status: strings.ToUpper(event.Action), pkg: event.Package, name: event.Test}
		}
		return r, true
	case bytes.Contains(line, []byte("--- ")):
		if m := testLine.FindSubmatch(line); m != nil {
			r = testResult{status: string(m[2]), name: string(m[3])}
		}
	case bytes.HasPrefix(line, []byte("ok  \t")), bytes.HasPrefix(line, []byte("FAIL\t")):
		if m := packageLine.FindSubmatch(line); m != nil {
			r = testResult{status: strings.Replace(string(m[2]), "ok  ", "PASS", 1), pkg: string(m[3]), isEmpty: bytes.Contains(line, []byte("[no tests to run]"))}
		}
	}
	return r, false
}

// eachLine calls visit with each line of a file, or with the pieces of one that is long.
func eachLine(path string, visit func(line []byte)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	for r := bufio.NewReaderSize(file, 64<<10); ; {
		line, err := r.ReadSlice('\n')
		visit(line)
		if err == io.EOF {
			return nil
		} else if err != nil && err != bufio.ErrBufferFull {
			return err
		}
	}
}

// readTests returns the results in an output, apart from tests that pass.
func readTests(path string) (results []testResult, found bool, err error) {
	named := 0      // the results before this one know their package
	warned := false // without a list of packages, go test says so on a line of its own
	err = eachLine(path, func(line []byte) {
		r, isEvent := readTestLine(line)
		r.isEmpty = r.isEmpty || warned
		warned = r.pkg == "" && (warned || bytes.HasPrefix(line, []byte("testing: warning: no tests to run")))
		found = found || r.status != ""
		if r.status != "" && (r.status != "PASS" || r.name == "") {
			results = append(results, r)
		}
		for ; r.pkg != "" && named < len(results); named++ {
			if !isEvent {
				results[named].pkg = r.pkg
			}
		}
	})
	return results, found, err
}

func (r testResult) fullName() string { return strings.Trim(r.pkg+"."+r.name, ".") }

// failedTests returns the sorted names of the tests that failed, and of the
// packages that failed outside their tests. Under -count, one failure is enough.
func failedTests(results []testResult) []string {
	hasFailedTest := map[string]bool{}
	var names []string
	for _, r := range results { // a package comes after its tests
		if r.status == "FAIL" && (r.name != "" || !hasFailedTest[r.pkg]) {
			names, hasFailedTest[r.pkg] = append(names, r.fullName()), true
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// steadyTests rewrites the output of go test without what differs in every run,
// and notes the tests that failed. It leaves any other output alone.
func (s *Session) steadyTests(r *Result, path string) error {
	if s.line.IsGo && s.line.Verb != "test" {
		return nil // whatever a program under go run prints is its own
	}
	results, found, err := readTests(path)
	if err != nil || !found {
		return err
	}
	r.FailedTests = failedTests(results)
	r.RanNoTests = s.line.IsGo && len(results) > 0 && !slices.ContainsFunc(results, func(t testResult) bool { return !t.isEmpty })
	file, err := os.Create(path + ".steady")
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file) // Flush returns the error of any write
	summarise := s.TestResultsOnly
	switch {
	case !s.TestResultsOnly:
		summarise, err = copyWithoutTimes(out, path)
	case !s.line.IsGo && len(r.FailedTests) == 0:
		// What a failing package has logged could not be told from the script's own lines.
		err = copyOutsideTests(out, path)
	}
	if summarise {
		var lines []string
		for _, t := range results {
			lines = append(lines, fmt.Sprintln(t.status, t.fullName()))
		}
		slices.Sort(lines)
		_, _ = out.WriteString(strings.Join(slices.Compact(lines), ""))
	}
	if err := errors.Join(err, out.Flush(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// copyWithoutTimes copies an output without the times of its tests. It leaves
// out the events of go test -json, in which packages are mixed by chance.
func copyWithoutTimes(out *bufio.Writer, path string) (hasEvents bool, err error) {
	err = eachLine(path, func(line []byte) {
		switch result, isEvent := readTestLine(line); {
		case isEvent:
			line, hasEvents = nil, true
		case result.name != "":
			line = testLine.ReplaceAll(line, []byte("$1"))
		case result.pkg != "" && !bytes.Contains(line, []byte(" failed]")):
			line = packageLine.ReplaceAll(line, []byte("$1"))
		}
		_, _ = out.Write(line)
	})
	return hasEvents, err
}

// copyOutsideTests copies what a script has printed before, between and after its tests.
func copyOutsideTests(out *bufio.Writer, path string) error {
	inTests := false
	return eachLine(path, func(line []byte) {
		switch result, isEvent := readTestLine(line); {
		case isEvent:
		case result.pkg != "":
			inTests = false
		case result.name != "" || openingLine.Match(line):
			inTests = true
		case !inTests:
			_, _ = out.Write(line)
		}
	})
}
