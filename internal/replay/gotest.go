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
	openingLine = regexp.MustCompile(`^(?:=== RUN |goos: |panic: |-test\.shuffle )`)
)

// A testResult is the end of one test or, with no name, of a package's tests.
type testResult struct{ status, pkg, name string }

// readTestLine returns the result that a line gives, if any, and whether it is an event of go test -json.
func readTestLine(line []byte) (r testResult, isEvent bool) {
	switch {
	case bytes.HasPrefix(line, []byte(`{"`)) && bytes.Contains(line, []byte(`"Action":"`)):
		var event struct{ Action, Package, ImportPath, Test string }
		if json.Unmarshal(line, &event) != nil || event.Package+event.ImportPath == "" {
			return r, false
		}
		if slices.Contains([]string{"pass", "fail", "skip"}, event.Action) {
			r = testResult{strings.ToUpper(event.Action), event.Package, event.Test}
		}
		return r, true
	case bytes.Contains(line, []byte("--- ")):
		if m := testLine.FindSubmatch(line); m != nil {
			r = testResult{status: string(m[2]), name: string(m[3])}
		}
	case bytes.HasPrefix(line, []byte("ok  \t")), bytes.HasPrefix(line, []byte("FAIL\t")):
		if m := packageLine.FindSubmatch(line); m != nil {
			r = testResult{status: strings.Replace(string(m[2]), "ok  ", "PASS", 1), pkg: string(m[3])}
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
	named := 0 // the results before this one know their package
	err = eachLine(path, func(line []byte) {
		r, isEvent := readTestLine(line)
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
	file, err := os.Create(path + ".steady")
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	summarise, inTests := s.TestResultsOnly, false
	err = eachLine(path, func(line []byte) {
		result, isEvent := readTestLine(line)
		switch {
		case isEvent: // those of several packages are mixed by chance
			summarise = true
		case s.TestResultsOnly:
			// What a script prints between its tests still counts.
			inTests = inTests || result.status != "" || openingLine.Match(line)
			if !inTests && !s.line.IsGo {
				_, _ = out.Write(line) // Flush returns the error
			} else if result.pkg != "" && !s.line.IsGo {
				fmt.Fprintln(out, result.status, result.pkg)
			}
			inTests = inTests && result.pkg == ""
		case result.name != "":
			_, _ = out.Write(testLine.ReplaceAll(line, []byte("$1")))
		case result.pkg != "" && !bytes.Contains(line, []byte(" failed]")):
			_, _ = out.Write(packageLine.ReplaceAll(line, []byte("$1")))
		default:
			_, _ = out.Write(line)
		}
	})
	var lines []string
	for _, t := range results {
		name := strings.Trim(t.pkg+"."+t.name, ".")
		lines = append(lines, fmt.Sprintln(t.status, name))
		hasFailedTest := func(o testResult) bool { return o.status == "FAIL" && o.pkg == t.pkg && o.name != "" }
		if t.status == "FAIL" && (t.name != "" || !slices.ContainsFunc(results, hasFailedTest)) {
			r.FailedTests = append(r.FailedTests, name)
		}
	}
	// Under -count, a test that fails once has failed.
	r.FailedTests = slices.Compact(slices.Sorted(slices.Values(r.FailedTests)))
	if summarise {
		_, _ = out.WriteString(strings.Join(slices.Compact(slices.Sorted(slices.Values(lines))), ""))
	}
	if err := errors.Join(err, out.Flush(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
