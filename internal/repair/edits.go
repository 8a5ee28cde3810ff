package repair

import (
	"bytes"
	"cmp"
	"go/format"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/vet"
)

// A patch holds edits that do not overlap, by file.
type patch map[string][]vet.Edit

// add adds all the edits of a fix, or none if one overlaps an edit in the patch.
// An edit that another fix has made already, such as an import, is made once.
func (p patch) add(fix vet.Fix) bool {
	var fresh []vet.Edit
	for _, e := range fix.Edits {
		if slices.Contains(p[e.File], e) {
			continue
		}
		// Two insertions at one offset do not overlap.
		if slices.ContainsFunc(p[e.File], func(o vet.Edit) bool { return e.Start < o.End && o.Start < e.End }) {
			return false
		}
		fresh = append(fresh, e)
	}
	for _, e := range fresh {
		p[e.File] = append(p[e.File], e)
	}
	return true
}

const byteOrderMark = "\ufeff"

// apply returns a file's text after the edits, in the file's own style. It
// returns false if the edits overlap or lie outside the text.
func apply(text []byte, edits []vet.Edit) ([]byte, bool) {
	edits = slices.SortedStableFunc(slices.Values(edits), func(a, b vet.Edit) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
	var edited []byte
	done := 0
	for _, e := range edits {
		if e.Start < done || e.End < e.Start || e.End > len(text) {
			return nil, false
		}
		start, added := e.Start, withLineEnding(e.New, lineEndingAt(text, e.Start))
		if start > done && bytes.HasPrefix(text[start-1:], []byte("\r\n")) {
			start-- // the end of a line, for a fix that knows only "\n"
		}
		edited = append(append(edited, text[done:start]...), added...)
		if done = e.End; done > start && bytes.HasPrefix(text[done-1:], []byte("\r\n")) {
			done--
		}
	}
	edited = append(edited, text[done:]...)
	if bytes.Equal(gofmt(text), text) {
		return gofmt(edited), true
	}
	return edited, true // formatting would change lines that no fix is about
}

// gofmt formats a file, but keeps its byte order mark and the line ending that
// it starts with. It leaves a syntax error for the compiler to report.
func gofmt(text []byte) []byte {
	code, hasMark := bytes.CutPrefix(text, []byte(byteOrderMark))
	formatted, err := format.Source([]byte(withLineEnding(string(code), "\n")))
	if err != nil {
		return text
	}
	result := withLineEnding(string(formatted), lineEndingAt(text, 0))
	if hasMark {
		result = byteOrderMark + result
	}
	return []byte(result)
}

// lineEndingAt returns the ending of the line at an offset, or else of the line before.
func lineEndingAt(text []byte, offset int) string {
	end := bytes.LastIndexByte(text, '\n')
	if i := bytes.IndexByte(text[offset:], '\n'); i >= 0 {
		end = offset + i
	}
	if end > 0 && text[end-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

func withLineEnding(text, ending string) string {
	return strings.NewReplacer("\r\n", ending, "\n", ending).Replace(text)
}
