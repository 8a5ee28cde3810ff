package report

import (
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/terminal"
	"github.com/detvet/detvet/internal/vet"
)

// The part of SARIF 2.1.0 that detvet writes.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		ColumnKind  string            `json:"columnKind"`
		Results     []sarifResult     `json:"results"`
	}
	sarifDriver struct {
		Name           string      `json:"name"`
		Version        string      `json:"version"`
		InformationURI string      `json:"informationUri"`
		Rules          []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               string    `json:"id"`
		ShortDescription sarifText `json:"shortDescription"`
		Help             sarifText `json:"help"`
		HelpURI          string    `json:"helpUri"`
	}
	sarifInvocation struct {
		Successful    bool                `json:"executionSuccessful"`
		Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotification struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID       string            `json:"ruleId"`
		RuleIndex    int               `json:"ruleIndex"`
		Level        string            `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    []sarifLocation   `json:"locations"`
		Fingerprints map[string]string `json:"partialFingerprints"`
		CodeFlows    []sarifCodeFlow   `json:"codeFlows,omitempty"`
		Fixes        []sarifFix        `json:"fixes,omitempty"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact sarifArtifact `json:"artifactLocation"`
			Region   sarifRegion   `json:"region"`
		} `json:"physicalLocation"`
		Message *sarifText `json:"message,omitempty"`
	}
	sarifArtifact struct {
		URI  string `json:"uri"`
		Base string `json:"uriBaseId,omitempty"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn,omitempty"`
		EndLine     int `json:"endLine,omitempty"`
		EndColumn   int `json:"endColumn,omitempty"`
	}
	sarifCodeFlow struct {
		ThreadFlows []sarifThreadFlow `json:"threadFlows"`
	}
	sarifThreadFlow struct {
		Locations []sarifStep `json:"locations"`
	}
	sarifStep struct {
		Location sarifLocation `json:"location"`
	}
	sarifFix struct {
		Description sarifText     `json:"description"`
		Changes     []sarifChange `json:"artifactChanges"`
	}
	sarifChange struct {
		Artifact     sarifArtifact      `json:"artifactLocation"`
		Replacements []sarifReplacement `json:"replacements"`
	}
	sarifReplacement struct {
		Deleted  sarifRegion `json:"deletedRegion"`
		Inserted sarifText   `json:"insertedContent"`
	}
)

func (r *report) writeSARIF(w io.Writer) error {
	s := sarifWriter{r.sources, repositoryRoot()}
	run := sarifRun{ColumnKind: "utf16CodeUnits", Results: []sarifResult{}, Invocations: []sarifInvocation{{Successful: r.failure == ""}}}
	if r.failure != "" {
		run.Invocations[0].Notifications = []sarifNotification{{"error", sarifMessage(r.failure)}}
	}
	run.Tool.Driver = sarifDriver{Name: "detvet", Version: r.tool.Version, InformationURI: "https://github.com/detvet/detvet"}
	for _, a := range r.tool.Analyzers {
		title, _, _ := strings.Cut(a.Doc, "\n")
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{a.Name, sarifText{title}, sarifText{a.Doc}, a.URL})
	}
	for _, f := range r.findings {
		result := s.result(f)
		result.RuleIndex = slices.IndexFunc(r.tool.Analyzers, func(a *analysis.Analyzer) bool { return a.Name == result.RuleID })
		run.Results = append(run.Results, result)
	}
	return terminal.WriteJSON(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// sarifMessage escapes what a viewer would take for a link, as in m[i](x).
// Braces are placeholders only in a message that has arguments.
func sarifMessage(text string) sarifText {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return sarifText{text}
}

type sarifWriter struct {
	sources sources
	root    string
}

func (s sarifWriter) result(f *finding) sarifResult {
	result := sarifResult{
		RuleID: f.Analyzer, Level: f.Severity.String(), Message: sarifMessage(f.Message),
		Locations:    []sarifLocation{s.location(f.Span)},
		Fingerprints: map[string]string{"detvet/v1": f.fingerprint},
	}
	if f.Category != "directive" {
		var thread sarifThreadFlow
		for _, step := range f.steps() {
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

func (s sarifWriter) location(at vet.Span) (l sarifLocation) {
	l.Physical.Artifact, l.Physical.Region = s.artifact(at.Start.File), sarifRegion{StartLine: max(at.Start.Line, 1)}
	if source := s.sources.get(at.Start.File); source.line(at.Start.Line) != "" && at.Start.Column > 0 && at.End.File == at.Start.File {
		l.Physical.Region = s.region(at.Start.File, source.offset(at.Start), source.offset(at.End))
	}
	return l
}

func (s sarifWriter) region(file string, start, end int) (r sarifRegion) {
	source := s.sources.get(file)
	r.StartLine, r.StartColumn = source.utf16Position(start)
	r.EndLine, r.EndColumn = source.utf16Position(max(start, end))
	return r
}

func (s sarifWriter) artifact(file string) sarifArtifact {
	path := terminal.Path(s.root, file)
	if filepath.IsAbs(path) {
		return sarifArtifact{URI: (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(path, "/")}).String()}
	}
	return sarifArtifact{(&url.URL{Path: path}).String(), "%SRCROOT%"}
}
