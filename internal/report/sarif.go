package report

import (
	"io"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/terminal"
	"github.com/detvet/detvet/internal/vet"
)

// writeSARIF writes the findings, which must be sorted with the worst first.
func (r *report) writeSARIF(w io.Writer) error {
	data, warnings, err := gitHubLimits.encode(r.sarifRun())
	if err != nil {
		return err
	}
	r.warnings = warnings
	_, err = w.Write(data)
	return err
}

func (r *report) sarifRun() sarifRun {
	s := newSARIFWriter(r.sources)
	run := sarifRun{ColumnKind: "utf16CodeUnits", Results: []sarifResult{}, Invocations: []sarifInvocation{{Successful: r.failure == ""}}}
	if r.failure != "" {
		run.Invocations[0].Notifications = []sarifNotification{{"error", sarifMessage(r.failure)}}
	}
	driver := sarifDriver{Name: "detvet", Version: r.tool.Version, InformationURI: "https://github.com/detvet/detvet"}
	for _, a := range r.tool.Analyzers {
		driver.Rules = append(driver.Rules, newSARIFRule(a))
	}
	run.Tool.Driver = driver
	for _, f := range r.findings {
		result := s.result(f)
		result.RuleIndex = slices.IndexFunc(driver.Rules, func(rule sarifRule) bool { return rule.ID == result.RuleID })
		run.Results = append(run.Results, result)
	}
	return run
}

var (
	linkOrEscape   = regexp.MustCompile(`\]\(|\\[\\\[\]]`)
	escapeBrackets = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)
	doubleBraces   = strings.NewReplacer("{", "{{", "}", "}}")
)

// sarifMessage returns a message that a viewer shows as this text. It would take
// the {0} of []int{0} for a placeholder, and the [i](x) of m[i](x) for a link.
// Brackets are escaped only where they could be misread, since some viewers show the backslashes.
func sarifMessage(text string) sarifText {
	if linkOrEscape.MatchString(text) {
		text = escapeBrackets.Replace(text)
	}
	return sarifText{doubleBraces.Replace(text)}
}

type sarifWriter struct {
	sources    sources
	root       string
	artifacts  map[string]sarifArtifact // by file
	lineHashes map[string][]string      // by file
}

func newSARIFWriter(sources sources) sarifWriter {
	return sarifWriter{sources, repositoryRoot(), map[string]sarifArtifact{}, map[string][]string{}}
}

func (s sarifWriter) result(f *finding) sarifResult {
	result := sarifResult{
		RuleID: f.Analyzer, Level: f.Severity.String(), Message: sarifMessage(f.Message),
		Locations:    []sarifLocation{s.location(f.Span)},
		Fingerprints: sarifFingerprints{f.fingerprint, s.lineHash(f)},
	}
	if f.Category != "directive" {
		var thread sarifThreadFlow
		for _, step := range gitHubLimits.shorten(f.steps()) {
			location, message := s.location(step), sarifMessage(step.Message)
			location.Message = &message
			thread.Locations = append(thread.Locations, sarifStep{location})
		}
		result.CodeFlows = []sarifCodeFlow{{[]sarifThreadFlow{thread}}}
	}
	for _, fix := range f.Fixes {
		var changes []sarifChange
		for _, e := range fix.Edits {
			artifact := s.artifact(e.File)
			i := slices.IndexFunc(changes, func(c sarifChange) bool { return c.Artifact == artifact })
			if i < 0 {
				i, changes = len(changes), append(changes, sarifChange{Artifact: artifact})
			}
			changes[i].Replacements = append(changes[i].Replacements, sarifReplacement{s.region(e.File, e.Start, e.End), sarifText{e.New}})
		}
		result.Fixes = append(result.Fixes, sarifFix{sarifMessage(fix.Message), changes})
	}
	return result
}

// lineHash returns GitHub's fingerprint of a finding. A //line directive can name
// a line that does not exist, and detvet's own fingerprint then stands in.
func (s sarifWriter) lineHash(f *finding) string {
	file, line := f.Start.File, max(f.Start.Line, 1)
	if text := s.sources.get(file).text; s.lineHashes[file] == nil && text != nil {
		s.lineHashes[file] = gitHubLineHashes(string(text))
	}
	if line > len(s.lineHashes[file]) {
		return f.fingerprint
	}
	return s.lineHashes[file][line-1]
}

// location gives a span without columns, or without length, its whole line: GitHub asks for both ends of a region.
func (s sarifWriter) location(at vet.Span) (l sarifLocation) {
	file := at.Start.File
	l.Physical.Artifact, l.Physical.Region = s.artifact(file), sarifRegion{StartLine: max(at.Start.Line, 1)}
	source := s.sources.get(file)
	line := source.line(at.Start.Line)
	if line == "" {
		return l
	}
	start, end := source.offset(at.Start), source.offset(at.End)
	if at.Start.Column == 0 || at.End.File != file || end <= start {
		start = source.offset(vet.Position{Line: at.Start.Line})
		end = start + len(line)
	}
	l.Physical.Region = s.region(file, start, end)
	return l
}

func (s sarifWriter) region(file string, start, end int) (r sarifRegion) {
	source := s.sources.get(file)
	r.StartLine, r.StartColumn = source.utf16Position(start)
	r.EndLine, r.EndColumn = source.utf16Position(max(start, end))
	return r
}

func (s sarifWriter) artifact(file string) sarifArtifact {
	artifact, ok := s.artifacts[file]
	if ok {
		return artifact
	}
	if path := s.path(file); filepath.IsAbs(path) {
		artifact = sarifArtifact{URI: (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(path, "/")}).String()}
	} else {
		artifact = sarifArtifact{(&url.URL{Path: path}).String(), "%SRCROOT%"}
	}
	s.artifacts[file] = artifact
	return artifact
}

// path returns the path of a file from the top of the checkout, if it is in there.
// GitHub cannot show a result in a symbolic link, so a link within the checkout is followed.
func (s sarifWriter) path(file string) string {
	root, rootErr := filepath.EvalSymlinks(s.root)
	target, err := filepath.EvalSymlinks(file)
	if path := terminal.Path(root, target); rootErr == nil && err == nil && !filepath.IsAbs(path) {
		return path
	}
	return terminal.Path(s.root, file)
}
