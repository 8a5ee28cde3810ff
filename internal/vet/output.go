package vet

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/leak"
)

// A unit is the tool's output for one package, or for its external test.
type unit struct {
	receipt
	findings []*Finding
	failures []string
}

// readUnits decodes the output of go vet, and calls found for each unit. A unit
// is a receipt, and then an object with the findings or the error of each analyzer.
func readUnits(stdout io.Reader, found func(*unit)) error {
	for decoder := json.NewDecoder(stdout); ; {
		var first json.RawMessage
		if err := decoder.Decode(&first); err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		u := new(unit)
		if json.Unmarshal(first, &u.receipt) != nil || u.ImportPath == "" {
			// The engine has failed, so that no analyzer has run.
			u.failures = []string{string(first)}
			found(u)
			continue
		}
		var packages map[string]map[string]json.RawMessage
		if err := decoder.Decode(&packages); err != nil {
			return err
		}
		for _, id := range slices.Sorted(maps.Keys(packages)) {
			for _, analyzer := range slices.Sorted(maps.Keys(packages[id])) {
				u.add(analyzer, packages[id][analyzer])
			}
		}
		found(u)
	}
}

func (u *unit) add(analyzer string, result json.RawMessage) {
	var findings []*Finding
	if json.Unmarshal(result, &findings) != nil {
		u.failures = append(u.failures, fmt.Sprintf("%s: %s", u.ImportPath, result))
	}
	details := map[leak.Place][]leak.Detail{}
	for _, d := range u.Details {
		if d.Stands.Package = ""; d.Analyzer == analyzer {
			details[d.Stands] = append(details[d.Stands], d)
		}
	}
	for _, f := range findings {
		if f.Category == "internal" {
			u.failures = append(u.failures, u.ImportPath+": "+f.Message)
			continue
		}
		f.Package, f.Analyzer, f.Severity = u.ImportPath, analyzer, leak.Warning // as for a wrong directive
		for _, d := range details[leak.Place{File: filepath.Base(f.Start.File), Line: f.Start.Line, Column: f.Start.Column}] {
			if strings.Contains(f.Message, d.Mentions) {
				f.Severity, f.Sources = d.Severity, d.Sources
			}
		}
		u.findings = append(u.findings, f)
	}
}
