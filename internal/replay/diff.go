package replay

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"go/token"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/terminal"
)

// A Difference shows where two results first part.
type Difference struct {
	Part  string   `json:"part"` // "standard output", "standard error", "exit code", or a file
	Runs  [2]int   `json:"runs"`
	Path  string   `json:"path,omitempty"`  // in JSON
	Place string   `json:"place,omitempty"` // "line 3" or "byte 100"
	Lines []string `json:"lines"`           // "- " from the first run, "+ " from the second
}

func (d *Difference) show(a, b string) { d.Lines = append(d.Lines, "- "+a, "+ "+b) }

// Text returns the difference for people, with which runs it is between after the part's name.
func (d *Difference) Text(between string) string {
	text := terminal.Safe(d.Part) + between
	if at := d.Path + d.Place; at != "" {
		text += ", at " + terminal.Safe(at)
	}
	text += ":\n"
	for _, line := range d.Lines {
		text += "  " + terminal.Safe(line) + "\n"
	}
	return text
}

// Compare returns the first difference between two results that are not equal.
func Compare(a, b *Result) (*Difference, error) {
	if a.TimedOut || b.TimedOut {
		return &Difference{Part: "exit code", Runs: [2]int{a.run, b.run}, Lines: []string{"- " + a.status, "+ " + b.status}}, nil
	}
	if err := errors.Join(a.sketch(), b.sketch()); err != nil {
		return nil, err
	}
	d := &Difference{Runs: [2]int{a.run, b.run}}
	for _, p := range slices.Concat(a.parts, b.parts) {
		x, y := a.part(p.name), b.part(p.name)
		switch d.Part = p.name; {
		case x == nil:
			d.show("(no such file)", "(the file is there)")
			return d, nil
		case y == nil:
			d.show("(the file is there)", "(no such file)")
			return d, nil
		case x.sum != y.sum:
			return d, d.compareParts(x, y)
		}
	}
	d.Part = "exit code"
	d.show(a.status, b.status)
	return d, nil
}

func (d *Difference) compareParts(x, y *part) error {
	var ways []func(a, b io.Reader)
	if x.sketch.isJSON && y.sketch.isJSON {
		ways = append(ways, d.compareJSON)
	}
	if !x.sketch.isBinary && !y.sketch.isBinary {
		ways = append(ways, d.compareLines)
	}
	for _, way := range append(ways, d.compareBytes) {
		a, err := os.Open(x.path)
		if err != nil {
			return err
		}
		b, err := os.Open(y.path)
		if err == nil {
			way(a, b)
			err = b.Close()
		}
		if err := errors.Join(err, a.Close()); err != nil || len(d.Lines) > 0 {
			return err
		}
	}
	return nil
}

func (d *Difference) compareLines(a, b io.Reader) {
	const most = 3
	x, y := newLineReader(a), newLineReader(b)
	var removed, added []string
	for n := 1; max(len(removed), len(added)) < most; n++ {
		moreX, moreY := x.next(), y.next()
		same := moreX == moreY && x.sum == y.sum
		if !moreX && !moreY || same && d.Place != "" {
			break
		} else if same {
			continue
		}
		if d.Place == "" {
			if moreX && moreY && x.text() == y.text() {
				return // the difference is further along the line
			}
			d.Place = fmt.Sprintf("line %d", n)
		}
		if moreX {
			removed = append(removed, "- "+x.text())
		}
		if moreY {
			added = append(added, "+ "+y.text())
		}
	}
	d.Lines = append(removed, added...)
}

func (d *Difference) compareBytes(a, b io.Reader) {
	const shown = 32
	x, y := bufio.NewReaderSize(a, 64<<10), bufio.NewReaderSize(b, 64<<10)
	for offset := int64(0); ; {
		p, _ := x.Peek(x.Size())
		q, _ := y.Peek(y.Size())
		n := 0
		for n < min(len(p), len(q)) && p[n] == q[n] {
			n++
		}
		if n < x.Size() {
			d.Place = fmt.Sprintf("byte %d", offset+int64(n))
			d.show(fmt.Sprintf("%+q", p[n:min(n+shown, len(p))]), fmt.Sprintf("%+q", q[n:min(n+shown, len(q))]))
			return
		}
		_, _ = x.Discard(n) // they have been peeked at
		_, _ = y.Discard(n)
		offset += int64(n)
	}
}

// A level is an array or an object that is being read.
type level struct {
	isObject bool
	index    int // of the next element, or of the next key or value
	key      string
}

func (d *Difference) compareJSON(a, b io.Reader) {
	x, y := newDecoder(a), newDecoder(b)
	var levels []level
	for {
		p, errX := x.Token()
		q, errY := y.Token()
		if errX != nil || errY != nil {
			return
		}
		if p != q {
			d.Path = jsonPath(levels)
			d.show(tokenText(p), tokenText(q))
			return
		}
		switch p {
		case json.Delim('['), json.Delim('{'):
			levels = append(levels, level{isObject: p == json.Delim('{')})
			continue
		case json.Delim(']'), json.Delim('}'):
			levels = levels[:len(levels)-1]
		}
		if len(levels) > 0 {
			top := &levels[len(levels)-1]
			if key, ok := p.(string); ok && top.isObject && top.index%2 == 0 {
				top.key = key
			}
			top.index++
		}
	}
}

func jsonPath(levels []level) string {
	var path strings.Builder
	path.WriteByte('$')
	for _, l := range levels {
		switch {
		case !l.isObject:
			fmt.Fprintf(&path, "[%d]", l.index)
		case l.index%2 == 0: // the keys differ
		case token.IsIdentifier(l.key) || token.IsKeyword(l.key):
			path.WriteString("." + l.key)
		default:
			fmt.Fprintf(&path, "[%q]", l.key)
		}
	}
	return path.String()
}

func tokenText(t json.Token) string {
	switch t := t.(type) {
	case nil:
		return "null"
	case string:
		return fmt.Sprintf("%.*q", shownWidth, t)
	}
	return fmt.Sprintf("%.*s", shownWidth, fmt.Sprint(t))
}
