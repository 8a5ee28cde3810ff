package repair

import (
	"bytes"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/detvet/detvet/internal/gocmd"
	"github.com/detvet/detvet/internal/vet"
)

// An origin names a finding by its place in the file on disk, so it stays the
// same while fixes move the lines.
type origin struct {
	vet.Position
	analyzer string
}

// origin returns the origin of a finding that was made in the changed files.
func (c checkout) origin(f *vet.Finding, changed gocmd.Overlay) origin {
	at := f.Start
	at.Line = movedLine(at.Line, changed[at.File], c.text(at.File, nil))
	return origin{at, f.Analyzer}
}

// movedLine returns where a line of one text is in another, or where its
// replacement starts. A nil text stands for one that has not changed.
func movedLine(line int, before, after []byte) int {
	if before == nil || after == nil {
		return line
	}
	lineAt := func(offset int) int { return 1 + bytes.Count(before[:offset], []byte("\n")) }
	shift := 0
	for _, e := range udiff.Lines(string(before), string(after)) {
		start, end := lineAt(e.Start), lineAt(e.End)
		if line < end {
			return min(line, start) + shift
		}
		shift += strings.Count(e.New, "\n") - (end - start)
	}
	return line + shift
}
