package finding

import (
	"fmt"
	"go/ast"
	"strings"
	"unicode"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
)

// OneLine makes text from a user's code safe to print as part of one line.
func OneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)
}

// Short abbreviates a long expression.
func Short(code string) string {
	const limit = 48
	if runes := []rune(code); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return code
}

// Where returns "(file.go:12)".
func (f Finding) Where(s leak.Site) string { return "(" + s.Where(f.Pass.Fset) + ")" }

// Elsewhere returns " (file.go:12)", or "" if the finding stands there.
func (f Finding) Elsewhere(s leak.Site) string {
	if s.Node == f.Leak.At {
		return ""
	}
	return " " + f.Where(s)
}

// Order names the order that leaks, such as "map order of params".
func (f Finding) Order() string {
	subject := Short(f.Source.Subject())
	switch f.Source.Kind {
	case leak.Declared:
		return "the unspecified order of " + subject + f.Elsewhere(f.Source.Site)
	case leak.Goroutines:
		return "the order in which goroutines finish" + f.Elsewhere(f.Source.Site)
	}
	if subject == "" {
		return "map order" + f.Elsewhere(f.Source.Site)
	}
	return "map order of " + subject + f.Elsewhere(f.Source.Site)
}

// Leaks says what an order does, such as "map order of m reaches the hash in sha256.Sum256 (a.go:9)".
func (f Finding) Leaks() string {
	verb := "reaches"
	switch f.How {
	case leak.Picked:
		verb = "decides which entry reaches"
	case leak.Limited, leak.Deduped:
		verb = "decides which entries reach"
	case leak.Numbered:
		verb = "decides the numbers that reach"
	case leak.Rounded:
		verb = "changes the rounding of a sum that reaches"
	}
	if f.Sink.Class == model.Cut && f.Tie == nil {
		return f.Order() + " decides which of several matches is taken"
	}
	return fmt.Sprintf("%s %s %s", f.Order(), verb, f.Target())
}

// Target names the sink and its place.
func (f Finding) Target() string { return sinkName(f.Sink) + " " + f.Where(f.Sink.Site) }

func sinkName(s leak.Sink) string {
	if text := s.Text(); text != "" && text == Short(text) {
		s.Name = text // h.Write says more than io.Writer.Write
	}
	switch {
	case s.To != model.NoDestination && s.Class != model.Log && s.Class != model.Cut:
		return s.To.Name(s.Name)
	case s.Declared:
		return "the declared sink " + s.Name
	case s.IsList:
		return "the list that " + s.Name + " returns"
	case s.Tagged && !s.JSON:
		return "a field with a yaml tag"
	case s.Tagged && s.IsKept:
		return "a field with a json tag"
	case s.Tagged:
		return "a field with a json tag that leaves the package"
	case s.Key && s.Class == model.Hash:
		return "a map's key"
	}
	switch s.Class {
	case model.Hash:
		return "the hash in " + s.Name
	case model.Encode:
		if s.JSON {
			return "the JSON from " + s.Name
		}
		return "the encoder in " + s.Name
	case model.Compare:
		return "the comparison by " + s.Name
	case model.Write:
		return "the output of " + s.Name
	case model.Text:
		return "the text that " + s.Name + " returns"
	case model.Log:
		return "the log or error text in " + s.Name
	}
	return "the result"
}

// related returns the way from the source to the sink, as far as it is in this package.
func (f Finding) related() []analysis.RelatedInformation {
	var steps []analysis.RelatedInformation
	add := func(n ast.Node, message string) {
		if n == nil || n == f.Leak.At && len(steps) == 0 {
			return
		}
		pos, end := span(n)
		if len(steps) == 0 || steps[len(steps)-1].Pos != pos {
			steps = append(steps, analysis.RelatedInformation{Pos: pos, End: end, Message: OneLine(message)})
		}
	}
	if f.Source.Kind != leak.CallerOrder {
		add(f.Source.Node, "it starts here")
	}
	for _, other := range f.others {
		add(other.Node, leak.AnotherStart)
	}
	add(f.Gather, "entries are gathered in that order")
	if f.Tie != nil && f.Tie.Node != f.Leak.At {
		add(f.Tie.Node, "ordering by "+f.Tie.By+" leaves ties")
	}
	if f.Call != f.Leak.At {
		add(f.Call, "it comes out of this call")
	}
	if f.Cut != nil && f.Cut.Node != f.Leak.At {
		add(f.Cut.Node, "only some entries are kept")
	}
	if f.Sink.Via != nil && f.Sink.Class != model.Cut {
		add(f.Sink.Via, "this call takes it to "+f.Target())
	}
	if f.Sink.Class != model.Cut {
		add(f.Sink.Node, "it reaches "+sinkName(f.Sink))
	}
	return steps
}
