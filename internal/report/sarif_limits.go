package report

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/terminal"
	"github.com/detvet/detvet/internal/vet"
)

// sarifLimits say how much a reader of SARIF takes.
type sarifLimits struct {
	results      int // in a run; a file with more is refused
	shownResults int // those of them that become alerts
	gzipBytes    int // of the compressed file; a larger one is refused
	steps        int // in the code flow of a result
	description  int // characters in a description of a rule
}

// gitHubLimits are those of GitHub code scanning. The others are out of reach:
// detvet writes one run, one location for each result, a few rules and no tags.
var gitHubLimits = sarifLimits{results: 25_000, shownResults: 5_000, gzipBytes: 10_000_000, steps: 1_000, description: 1024}

// encode returns a file with as many of a run's first results as fit. It returns the warnings about the rest, which are in the file too.
func (l sarifLimits) encode(run sarifRun) ([]byte, []string, error) {
	for keep := min(len(run.Results), l.results); ; {
		var file bytes.Buffer
		shorter, warnings := l.cut(run, keep)
		log := sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{shorter}}
		if err := terminal.WriteJSON(&file, log); err != nil {
			return nil, nil, err
		}
		size, err := gzipSize(file.Bytes())
		if err != nil || size <= l.gzipBytes || keep == 0 {
			return file.Bytes(), warnings, err
		}
		// Results differ in size, so aim a little below the limit.
		keep = int(0.95 * float64(keep) * float64(l.gzipBytes) / float64(size))
	}
}

func gzipSize(data []byte) (int, error) {
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	_, err := w.Write(data)
	err = errors.Join(err, w.Close())
	return compressed.Len(), err
}

// cut returns a copy of a run with its first results. It warns of all that GitHub will not show.
func (l sarifLimits) cut(run sarifRun, keep int) (shorter sarifRun, warnings []string) {
	invocation := run.Invocations[0]
	warn := func(format string, args ...any) {
		text := fmt.Sprintf(format, args...) + " Use -format=json to see all findings, or -baseline to see only new ones."
		warnings = append(warnings, text)
		invocation.Notifications = append(slices.Clip(invocation.Notifications), sarifNotification{"warning", sarifMessage(text)})
	}
	if all := len(run.Results); keep < all {
		warn("This file has only the worst %d of %d findings, because GitHub refuses more than %d results or %d compressed bytes.",
			keep, all, l.results, l.gzipBytes)
	}
	if keep > l.shownResults {
		warn("GitHub shows only the worst %d of the %d results in this file.", l.shownResults, keep)
	}
	run.Results, run.Invocations = run.Results[:keep], []sarifInvocation{invocation}
	return run, warnings
}

// shorten takes steps out of the middle of a way that is too long, so that its source and its sink stay.
func (l sarifLimits) shorten(steps []vet.Span) []vet.Span {
	extra, middle := len(steps)-l.steps, l.steps/2
	if extra <= 0 {
		return steps
	}
	steps = slices.Concat(steps[:middle], steps[middle+extra:])
	steps[middle].Message += " (" + terminal.Count(extra, "step before this one is", "steps before this one are") + " left out)"
	return steps
}

// clip ends a description that is too long with "…". It counts bytes, which are never fewer than characters.
func (l sarifLimits) clip(text string) string {
	const mark = "…"
	if len(text) <= l.description {
		return text
	}
	return strings.ToValidUTF8(text[:l.description-len(mark)], "") + mark
}
