package nogo

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

// A finding is what both hosts print of a diagnostic.
type finding struct {
	Position string // "file:line:column", from the module's folder
	Message  string
	Analyzer string
}

func (f finding) String() string { return f.Position + ": " + f.Message + " (" + f.Analyzer + ")" }

func (f finding) compare(other finding) int { return cmp.Compare(f.String(), other.String()) }

var nogoLine = regexp.MustCompile(`(?m)^(\S+:\d+:\d+): (.*) \((\w+)\)$`)

// nogoFindings reads the findings in what Bazel shows of a failed validation.
func nogoFindings(output string) []finding {
	log, _, _ := strings.Cut(output, "---Suggested Fix---")
	var found []finding
	for _, match := range nogoLine.FindAllStringSubmatch(log, -1) {
		found = append(found, finding{filepath.ToSlash(match[1]), match[2], match[3]})
	}
	return found
}

// vetFindings returns the sorted findings of go vet on the module in dir.
func vetFindings(t *testing.T, dir string, flags ...string) []finding {
	t.Helper()
	command := slices.Concat([]string{"go", "vet", "-vettool=" + detvet, "-json"}, flags, []string{"./..."})
	var found []finding
	for decoder := json.NewDecoder(strings.NewReader(testtool.Run(t, dir, command...).Expect(t, 0).Stdout)); decoder.More(); {
		var packages map[string]map[string][]struct{ Posn, Message string }
		if err := decoder.Decode(&packages); err != nil {
			t.Fatal(err)
		}
		for _, byAnalyzer := range packages {
			for analyzer, diagnostics := range byAnalyzer {
				for _, d := range diagnostics {
					position := strings.TrimPrefix(d.Posn, dir+string(filepath.Separator))
					found = append(found, finding{filepath.ToSlash(position), d.Message, analyzer})
				}
			}
		}
	}
	slices.SortFunc(found, finding.compare)
	return found
}

// expectSame fails the test unless the two hosts have the same findings, and there are some.
func expectSame(t *testing.T, nogo, vet []finding) {
	t.Helper()
	t.Logf("%d findings under nogo, %d under go vet", len(nogo), len(vet))
	if len(vet) == 0 {
		t.Fatal("there is nothing to compare")
	}
	if slices.Equal(nogo, vet) {
		return
	}
	var differences []string
	for _, f := range vet {
		if !slices.Contains(nogo, f) {
			differences = append(differences, f.String()+" [only go vet]")
		}
	}
	for _, f := range nogo {
		if !slices.Contains(vet, f) {
			differences = append(differences, f.String()+" [only nogo]")
		}
	}
	slices.Sort(differences)
	t.Errorf("the findings differ:\n%s", strings.Join(differences, "\n"))
}
