package sinks

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/policy"
	"github.com/detvet/detvet/internal/flow/summary"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// Reach sends data to a sink that does not care in which round it gets it.
func (w *Watcher) Reach(data heap.Marks, sink leak.Sink) {
	w.Record(nil, data.Only(func(m *heap.Mark) bool { return m.Take != heap.TakeRound && m.Take != heap.TakeSize }), sink)
}

// Record reports the concrete marks in data, and keeps the rest for the summary.
func (w *Watcher) Record(to *heap.Value, data heap.Marks, sink leak.Sink) {
	// A writer that is an input may turn out to be a hash.
	forCaller := to != nil && slices.ContainsFunc(slices.Concat(to.From, to.Refs), (*heap.Loc).IsInput)
	data = data.Only(func(m *heap.Mark) bool {
		switch {
		case m.State != heap.Varying && m.State != heap.Derived || m.Hidden():
			return false
		case m.Symbolic():
			return sink.Class != model.Cut || m.IsCut()
		}
		w.report(m, sink)
		return forCaller
	})
	if len(data) > 0 {
		w.Effects = append(w.Effects, summary.Effect{To: to, Data: data, Sink: sink})
	}
}

// report has the judge decide on a concrete mark that has reached a sink.
func (w *Watcher) report(m *heap.Mark, sink leak.Sink) {
	m, isLeak := policy.Judge(m, sink)
	if !isLeak {
		return
	}
	if m.IsSure() && w.findsDuplicates(m, sink) {
		m = m.Doubted(leak.Doubt{Reason: guess.SameOrder, At: sink.Call()})
	}
	if m.Tie != nil && m.How.Selects() && sink.Class != model.Cut && sink.Class != model.Log {
		cut := sink
		cut.Class = model.Cut
		w.report(m, cut)
	}
	if m.Teller == w.Fn.Node.Pos() {
		m = m.With(func(c *heap.Mark) { c.Told = 0 }) // by this very function, which is recursive
	}
	hits := &w.Hits
	if !m.IsSure() {
		hits = &w.Withheld
	}
	w.Spend(len(*hits) / 16)
	if !slices.ContainsFunc(*hits, func(h policy.Hit) bool {
		return h.Sink.Class == sink.Class && h.Sink.JSON == sink.JSON && h.Sink.To == sink.To && h.M.Covers(m)
	}) {
		*hits = append(*hits, policy.Hit{M: m, Sink: sink})
	}
}

// Use notes that a value matters, which makes a cut after ties a leak. To be
// turned into text is no use, as the text may be that of an error.
func (w *Watcher) Use(v *heap.Value, at ast.Node) {
	if !w.HasCuts && len(w.Loops) == 0 || w.formatting > 0 {
		return
	}
	var cuts heap.Marks
	for _, m := range v.Marks {
		if m.State == heap.Entry && m.Tie != nil && m.Live() && !m.Hidden() && m.Loop.Tie != m.Tie {
			if limit := w.Limit(m.Loop); limit != nil {
				cuts = cuts.Add(w.Selection(m, leak.Limited, m.Part, limit))
			}
		}
	}
	if w.HasCuts {
		cuts = cuts.Union(w.MarksIn(v, nil, (*heap.Mark).IsCut))
	}
	w.Record(nil, cuts, leak.Sink{Site: leak.Site{Node: at}, Class: model.Cut})
}

// KeyText reports text that was joined in some order and is used as a map's key.
func (w *Watcher) KeyText(key heap.Operand, at ast.Node) {
	if key.V.IsBlank() || model.HasInfo(key.Typ, types.IsNumeric|types.IsBoolean) {
		return
	}
	var ms heap.Marks
	if syntax.IsScalar(key.Typ) {
		ms = key.V.Content()
	} else if syntax.Is[*types.Struct](key.Typ) {
		for _, field := range key.V.Fields {
			ms = ms.Union(field.V.Marks)
		}
	}
	w.Reach(ms.Only(func(m *heap.Mark) bool { return m.State == heap.Derived || m.How == leak.Joined }), leak.Sink{Site: leak.Site{Node: at}, Class: model.Hash, Key: true})
}

// CompareText reports text that was joined in some order and is compared with ==.
func (w *Watcher) CompareText(x, y heap.Operand, at ast.Node) {
	ms := x.V.Marks.Union(y.V.Marks).Only(func(m *heap.Mark) bool {
		return m.State == heap.Varying && m.How == leak.Joined || m.Take == heap.TakeAll
	})
	if len(ms) > 0 && x.Typ != nil && model.IsText(x.Typ) && !syntax.Is[*types.Slice](x.Typ) && w.Info.Types[x.E].Value == nil && w.Info.Types[y.E].Value == nil {
		w.Reach(ms, leak.Sink{Site: leak.Site{Node: at}, Class: model.Compare, Name: "==", Key: true})
	}
}

// LeavesPackage reports the orders in the fields of a value that have a json tag.
func (w *Watcher) LeavesPackage(o heap.Operand, at ast.Node) { w.ReachTagged(o, model.JSON, at) }

// ReachTagged reports the orders in the fields of a value that have the tag of an encoding.
func (w *Watcher) ReachTagged(o heap.Operand, format model.Format, at ast.Node) {
	if !w.HasOrder || syntax.IsScalar(o.Typ) {
		return
	}
	r := Flattener{Watcher: w, Reading: heap.Reading{Format: format, TagsOnly: true}, At: at}
	theirs := w.IsOfOtherModule(o.Typ) // a library's object, in the order in which the library has filled it
	ms := r.Run(o.V, o.Typ).Only(func(m *heap.Mark) bool {
		return !m.Symbolic() && m.Src != nil && m.Src.Kind.IsOrder()
	}).DismissedIf(leak.Doubt{Reason: guess.OtherModule, At: at}, func(m *heap.Mark) bool { return theirs && m.Flags&heap.Foreign != 0 })
	w.Reach(ms, leak.Sink{Site: leak.Site{Node: at}, Class: model.Encode, JSON: format == model.JSON, Tagged: true})
}

// InputsLeavePackage is LeavesPackage for a parameter that is handed on whole, if it is a document or a Kubernetes object.
func (w *Watcher) InputsLeavePackage(o heap.Operand, at ast.Node) {
	if !model.IsDocument(o.Typ) {
		return
	}
	var symbols heap.Marks
	for _, l := range o.V.From {
		if l.Param != 0 && l.Parent == nil && !l.Dirty {
			symbols = symbols.Add(&heap.Mark{State: heap.Derived, Take: heap.TakeAll, Input: l, Read: &heap.Reading{Format: model.JSON, TagsOnly: true}})
		}
	}
	w.Reach(symbols, leak.Sink{Site: leak.Site{Node: at}, Class: model.Encode, JSON: true, Tagged: true})
}

// CompareElements reports a list whose element x is compared with the one at its position in another: want[i] != got[i].
func (w *Watcher) CompareElements(x, y heap.Operand, at ast.Node) {
	l := w.Loops[len(w.Loops)-1]
	other, ok := y.E.(*ast.IndexExpr)
	if !ok || l.OverMap || !syntax.Is[*types.Slice](w.Info.TypeOf(other.X)) || syntax.IsScalar(w.Info.TypeOf(other.X)) || !syntax.SameExpr(other.Index, syntax.CounterOf(l.Node)) {
		return
	}
	if own, ok := x.E.(*ast.IndexExpr); ok && syntax.SameExpr(own.X, other.X) {
		return
	}
	w.Reach(x.V.Marks.EntriesOf(l).Each(func(m *heap.Mark) *heap.Mark {
		if m.Hidden() || !m.Part.Is(keypath.Key) || y.V.Marks.Any(m.HasOriginOf) {
			return nil
		}
		return m.Vary(leak.Joined)
	}), leak.Sink{Site: leak.Site{Node: at}, Class: model.Compare, Name: "!="})
}
