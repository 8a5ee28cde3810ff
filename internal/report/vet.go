package report

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/detvet/detvet/internal/baseline"
	"github.com/detvet/detvet/internal/terminal"
)

// A finding is one diagnostic in the output of go vet -json.
type finding struct {
	span
	Category string `json:"category"`
	Related  []span `json:"related"`
	Fixes    []struct {
		Message string `json:"message"`
		Edits   []edit `json:"edits"`
	} `json:"suggested_fixes"`

	entry       baseline.Entry
	fingerprint string
}

type span struct {
	Start   position `json:"posn"`
	End     position `json:"end"`
	Message string   `json:"message"`
}

type edit struct {
	File  string `json:"filename"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	New   string `json:"new"`
}

// A position has a column in bytes, or 0 after a //line directive that gives none.
type position struct {
	file         string
	line, column int
}

func (p *position) UnmarshalText(text []byte) error {
	p.file = string(text)
	for range 2 {
		i := strings.LastIndexByte(p.file, ':')
		n, err := strconv.Atoi(p.file[i+1:])
		if i < 0 || err != nil {
			break
		}
		p.file, p.line, p.column = p.file[:i], n, p.line
	}
	return nil
}

func (p position) compare(o position) int {
	return cmp.Or(cmp.Compare(p.file, o.file), cmp.Compare(p.line, o.line), cmp.Compare(p.column, o.column))
}

// steps returns the way from the source to the sink.
func (f *finding) steps() []span {
	own := span{f.Start, f.End, "the finding is here"}
	if slices.ContainsFunc(f.Related, func(s span) bool { return s.Start == f.Start }) {
		return f.Related
	}
	return append([]span{own}, f.Related...)
}

// vet runs go vet and collects its findings.
func (r *report) vet(ctx context.Context, o *options, progress terminal.Progress) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	var stderr bytes.Buffer
	list := exec.CommandContext(ctx, "go", slices.Concat([]string{"list", "-e", "-find"}, o.buildFlags, o.packages)...)
	list.Stderr = &stderr
	names, err := list.Output()
	if err != nil {
		return fmt.Errorf("go list: %w\n%s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	if r.packages = strings.Fields(string(names)); len(r.packages) == 0 {
		return fmt.Errorf("no packages match %s", strings.Join(o.packages, " "))
	}

	stderr.Reset()
	vet := exec.CommandContext(ctx, "go", slices.Concat([]string{"vet", "-vettool=" + self, "-json", "-local"}, o.buildFlags, o.vetFlags, o.packages)...)
	vet.Stderr = &stderr
	stdout, err := vet.StdoutPipe()
	if err != nil {
		return err
	}
	if err := vet.Start(); err != nil {
		return err
	}
	failures, readErr := r.read(stdout, progress)
	_, _ = io.Copy(io.Discard, stdout) // let it finish
	progress.Clear()
	if err := vet.Wait(); ctx.Err() != nil {
		return errors.New("interrupted")
	} else if err != nil {
		failures = append(failures, cmp.Or(strings.TrimSpace(stderr.String()), "go vet: "+err.Error()))
	}
	if readErr != nil {
		return fmt.Errorf("cannot read the output of go vet: %w", readErr)
	}
	slices.Sort(failures)
	r.failure = strings.Join(slices.Compact(failures), "\n")
	r.identify()
	return nil
}

// read decodes one object for each package: its findings or its error, by analyzer.
func (r *report) read(stdout io.Reader, progress terminal.Progress) (failures []string, err error) {
	decoder := json.NewDecoder(stdout)
	for done := 1; ; done++ {
		var packages map[string]map[string]json.RawMessage
		if err := decoder.Decode(&packages); err == io.EOF {
			return failures, nil
		} else if err != nil {
			return nil, err
		}
		progress.Show("analysing package", min(done, len(r.packages)), len(r.packages))
		for _, id := range slices.Sorted(maps.Keys(packages)) {
			path, _, _ := strings.Cut(id, " ") // "p [p.test]"
			if !slices.Contains(r.packages, path) && !slices.Contains(r.packages, strings.TrimSuffix(path, "_test")) {
				continue // a dependency
			}
			for _, analyzer := range slices.Sorted(maps.Keys(packages[id])) {
				var found []*finding
				if result := packages[id][analyzer]; json.Unmarshal(result, &found) != nil {
					failures = append(failures, fmt.Sprintf("%s: %s", path, result))
				}
				for _, f := range found {
					if f.Category == "internal" {
						failures = append(failures, path+": "+f.Message)
						continue
					}
					f.entry = baseline.Entry{Package: path, Analyzer: analyzer}
					r.findings = append(r.findings, f)
				}
			}
		}
	}
}

// identify sorts the findings, and names each by what outlasts an edit.
func (r *report) identify() {
	order := func(a, b *finding) int {
		return cmp.Or(a.Start.compare(b.Start), cmp.Compare(a.entry.Analyzer, b.entry.Analyzer), cmp.Compare(a.Message, b.Message))
	}
	slices.SortStableFunc(r.findings, order)
	r.findings = slices.CompactFunc(r.findings, func(a, b *finding) bool { return order(a, b) == 0 })
	seen := map[baseline.Entry]int{}
	for _, f := range r.findings {
		source := r.sources.get(f.Start.file)
		f.entry.Function, f.entry.Code = source.function(f.Start), source.tokens(f.Start, f.End)
		seen[f.entry]++
		f.fingerprint = fmt.Sprintf("%.16x:%d", sha256.Sum256([]byte(f.entry.String())), seen[f.entry])
	}
}
