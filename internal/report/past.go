package report

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/baseline"
)

// foundIn returns the findings that an earlier version of the code had too.
//
// They are matched as with a baseline. Those that are left may be in a function that has got another
// name or package, which only a comparison with the old source can tell. That is so if the old
// function is gone, the new one was not there, and the two have the same body.
func (s *survey) foundIn(past *survey) []*finding {
	known := matchPast(past.all, s.all, (*finding).record, (*finding).record)
	moved := matchPast(past.inFunctionsUnknownTo(s), s.inFunctionsUnknownTo(past), past.recordByBody, s.recordByBody)
	return append(known, moved...)
}

// matchPast returns the present findings that match a past one. A call through which more
// orders leak than before matches none, since the new leak has no finding of its own.
func matchPast(past, present []*finding, pastRecord, presentRecord func(*finding) baseline.Record) []*finding {
	sources := map[baseline.Entry]int{}
	for _, f := range past {
		entry := pastRecord(f).Entry
		sources[entry] = max(sources[entry], len(f.Sources))
	}
	noWorse := slices.DeleteFunc(slices.Clone(present), func(f *finding) bool { return len(f.Sources) > sources[presentRecord(f).Entry] })
	known, _ := match(records(past, pastRecord), noWorse, presentRecord)
	return known
}

// inFunctionsUnknownTo returns the findings in the functions that another version surely does not have.
func (s *survey) inFunctionsUnknownTo(other *survey) (findings []*finding) {
	type function struct{ pkg, name string }
	hasFindings := map[function]bool{}
	for _, f := range other.all {
		hasFindings[function{f.Package, f.entry.Function}] = true
	}
	for _, f := range s.all {
		if name := f.entry.Function; name != outsideFunctions && !hasFindings[function{f.Package, name}] && !other.mayDeclare(f.Package, name) {
			findings = append(findings, f)
		}
	}
	return findings
}

// mayDeclare reports whether a package has a function, or is excluded and so not known.
func (s *survey) mayDeclare(importPath, function string) bool {
	if slices.Contains(s.excludedPackages, strings.TrimSuffix(importPath, "_test")) {
		return true
	}
	p := s.packageAt(importPath)
	return p != nil && slices.ContainsFunc(p.Files(), func(file string) bool {
		return slices.ContainsFunc(s.sources.get(file).functions(), func(fn *ast.FuncDecl) bool { return functionName(fn) == function })
	})
}

// recordByBody is a finding's record with the body of its function in place of the names of the function and the package.
func (s *survey) recordByBody(f *finding) baseline.Record {
	record := f.record()
	record.Package, record.Function = "", s.sources.get(f.Start.File).body(f.Start)
	return record
}
