package interp

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/policy"
	"github.com/detvet/detvet/internal/flow/sinks"
	"github.com/detvet/detvet/internal/flow/summary"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// passesOn reports whether an effect concerns only parameters, or what they point to.
func passesOn(e summary.Effect) bool {
	isField := func(l *heap.Loc) bool {
		for ; l != nil; l = l.Parent {
			if l.Global != nil || l.Parent != nil && l.Step.IsField() {
				return true
			}
		}
		return false
	}
	return !e.Data.Any(func(m *heap.Mark) bool { return isField(m.Input) }) &&
		(e.To == nil || !slices.ContainsFunc(slices.Concat(e.To.From, e.To.Refs), isField))
}

// inputEnds returns the ends that go into the function's summary.
func (f *frame) inputEnds() (ends []heap.Trail) {
	for _, param := range f.Params {
		f.endLosses(param)
	}
	for _, e := range f.Ends {
		if e.Input == nil {
			continue
		}
		if len(ends) >= f.EndsLimit() {
			e = e.Widened()
		}
		if !slices.ContainsFunc(ends, e.IsCoveredBy) {
			ends = append(ends, e)
		}
	}
	return ends
}

// endLosses records the parts of an input that have met a bound.
func (f *frame) endLosses(l *heap.Loc) {
	if l.Loss == 0 || l.Loss == heap.LostDetail && !f.Tracing {
		return
	}
	if kind := [...]leak.EndKind{heap.LostDetail: leak.Faded, heap.LostOrder: leak.AtBound}[l.OwnLoss]; l.OwnLoss != 0 && f.Records(kind) {
		f.AddEnd(heap.Trail{End: leak.End{Site: leak.Site{Node: f.Fn.Name()}, Kind: kind}, Input: l, Take: heap.TakeAll})
	}
	for _, kid := range l.Kids {
		f.endLosses(kid)
	}
}

// Bounds on one summary. What is most likely to matter is kept first.
const (
	maxStores         = 64
	maxEffects        = 8
	maxDoubtedEffects = 4
	maxCallbacks      = 4
	maxResets         = 4
	maxDoubtedSymbols = 3  // in one value
	maxSources        = 16 // known orders in one value
)

// What only moves inputs about is most of a summary, and seldom matters. These
// bounds on it hold for a short function, and grow with its length. See room.
const (
	fewStores  = 12
	fewValues  = 32 // in one result or store
	storesSize = 24 // values in all the stores
)

// room returns a bound for the function's summary. A recursive one gets no more
// than a short one, as each run feeds on the summary of the run before.
func (f *frame) room(few, nodesForOneMore int) int {
	if f.Fn.CycleHead != nil {
		return few
	}
	return few + min(f.Fn.Size/nodesForOneMore, 4*few)
}

// summarize returns what the code that has run does. For a function value, since is the memory before its call.
func (f *frame) summarize(results []*heap.Value, since *heap.Memory) *summary.Summary {
	if !f.Fn.Generated {
		for _, h := range f.Hits {
			if f.told == nil {
				f.told = map[*leak.Source]model.Classes{}
			}
			muted, _ := f.mutedClasses(h.M)
			f.told[h.M.Src] |= model.Classes(h.Sink.Class) &^ muted
		}
	}
	x := f.newExporter()
	x.isNested = since != nil
	s := &summary.Summary{Exits: f.Mem == nil, Effects: x.effects(), Callbacks: f.mergedCallbacks(), Sorts: f.Sorts, Partial: f.skipped}
	defer func() { s.Concrete, s.Sure, s.Ends = x.concrete, x.sure, f.inputEnds() }()
	if s.Exits {
		return s
	}
	for _, v := range results {
		s.Results = append(s.Results, x.root(v))
	}
	for _, cell := range f.Resets {
		if cell.Param != 0 && cell.Depth <= 2*shallowStore && len(s.Resets) < maxResets {
			s.Resets = append(s.Resets, cell)
		}
	}
	var changes []summary.Store
	for _, cell := range f.Cells {
		if cell.IsInput() && (since == nil || since.Get(cell) != f.Mem.Get(cell)) {
			changes = f.changes(changes, cell, f.Mem.Get(cell))
		}
	}
	ranks := map[*heap.Loc]int{}
	for _, c := range changes {
		ranks[c.At] = f.rank(c)
	}
	slices.SortStableFunc(changes, func(a, b summary.Store) int { return cmp.Compare(ranks[a.At], ranks[b.At]) })
	size := 0
	for _, c := range changes {
		isFar := c.At.Depth > heap.ShortPath+1 && isPlainCopy(c.V)
		if len(s.Stores) == maxStores || (isFar || size > f.room(storesSize, 4) || len(s.Stores) >= f.room(fewStores, 6)) && ranks[c.At] > 1 {
			f.EndValue(leak.AtBound, f.Fn.Name(), c.V)
			continue
		}
		x.keepsSenders = c.At.Depth <= shallowStore+1
		c.V = x.root(c.V)
		if size += f.room(fewValues, 4) - x.left; !isUnchanged(c.At, c.V) {
			c.Via = x.fewSymbols(f.Addresses[c.At.Cell], heap.MaxTargets)
			s.Stores = append(s.Stores, c)
		}
	}
	return s
}

// changes appends the smallest parts of an input that have changed.
func (f *frame) changes(list []summary.Store, at *heap.Loc, v *heap.Value) []summary.Store {
	if at == nil || v == at.First {
		return list
	}
	if len(v.From) == 1 && v.From[0] == at && len(v.Marks)+len(v.Refs)+len(v.Funcs) == 0 {
		for _, field := range v.Fields {
			list = f.changes(list, at.Child(field.Step), field.V)
		}
		return list
	}
	if v.IsBlank() && (at.Global != nil || model.HasInfo(at.InputType(), types.IsNumeric|types.IsBoolean)) {
		return list
	}
	return append(list, summary.Store{At: at, V: v})
}

// isUnchanged reports whether v says no more than that at has its first content.
func isUnchanged(at *heap.Loc, v *heap.Value) bool {
	return len(v.From) == 1 && v.From[0] == at && len(v.Refs) == 0 &&
		!v.Marks.Any(func(m *heap.Mark) bool { return m.Input != at || m.Take != heap.TakeMembers || m.State != heap.Derived }) &&
		!slices.ContainsFunc(v.Fields, func(f heap.Field) bool { return !isUnchanged(at.Child(f.Step), f.V) })
}

// rank orders stores by how much they matter: a lost sort is a false alarm.
func (f *frame) rank(s summary.Store) int {
	rank := 3
	switch {
	case s.At.Cell == s.At && len(s.V.From) == 0 && s.V.Explicit(heap.StepElem) != nil:
		return 0
	case f.LeadsToOrder(s.V):
		return 1
	case len(s.V.Refs) > 0 || s.V.Marks.Any(func(m *heap.Mark) bool { return m.Ops&heap.OpJoin != 0 }):
		rank = 2
	case isPlainCopy(s.V):
		rank = 4
	}
	if s.At.Global != nil {
		rank += 3
	}
	return rank*heap.MaxDepth + int(s.At.Depth)
}

func (f *frame) mergedCallbacks() []summary.Callback {
	var merged []summary.Callback
	for _, c := range f.callbacks {
		i := slices.IndexFunc(merged, func(o summary.Callback) bool {
			return o.Fn == c.Fn && o.Method == c.Method && len(o.Args) == len(c.Args)
		})
		switch {
		case i >= 0:
			args := slices.Clone(merged[i].Args)
			for j := range args {
				args[j] = heap.Join(args[j], c.Args[j])
			}
			merged[i].Args, merged[i].Turns = args, merged[i].Turns.Union(c.Turns)
			merged[i].Changes, merged[i].Steps = merged[i].Changes|c.Changes, merged[i].Steps || c.Steps
		case len(merged) < maxCallbacks:
			merged = append(merged, c)
		}
	}
	return merged
}

// effects returns one effect for each kind of sink and each writer that an input reaches.
func (x *exporter) effects() []summary.Effect {
	all := slices.Clone(x.frame.Effects)
	slices.SortStableFunc(all, func(a, b summary.Effect) int { return cmp.Compare(rankOfEffect(a), rankOfEffect(b)) })
	var sure, doubted []summary.Effect
	for _, e := range all {
		x.Spend(len(sure) + len(doubted))
		e = x.asCallersSee(e)
		sure = x.addEffect(sure, e, e.Data.Only((*heap.Mark).IsSure), maxEffects)
		if e.Sink.Via != nil && !passesOn(e) && e.Sink.Distance >= policy.MaxDistance {
			e.Data = e.Data.Doubted(leak.Doubt{Reason: guess.Far, At: e.Sink.Via})
		}
		doubted = x.addEffect(doubted, e, e.Data.Only(func(m *heap.Mark) bool { return !m.IsSure() }), maxDoubtedEffects)
	}
	return append(sure, doubted...)
}

// asCallersSee returns an effect with the doubts that only the whole function gives rise to.
func (x *exporter) asCallersSee(e summary.Effect) summary.Effect {
	isOwn := x.isOwnBusiness(e.Sink) || e.Sink.Class == model.Compare && x.IsForSomeKinds(e.Sink)
	if name := x.Fn.Name(); x.isChecksumOfStream(e.Sink) {
		if isOwn = !strings.HasPrefix(name.Name, "Write"); !isOwn {
			e.To, e.Sink = x.Params[0].Initial(), leak.Sink{Site: leak.Site{Node: name}, Class: model.Write, Name: syntax.DisplayName(x.Fn.Obj), Direct: true}
		}
	}
	if isOwn {
		e.Data = e.Data.Doubted(leak.Doubt{Reason: guess.OwnBusiness, At: e.Sink.Call()})
	}
	if x.skipped && e.Sink.Via != nil { // what it writes may have been sorted first
		e.Data = e.Data.Doubted(leak.Doubt{Reason: guess.UnknownCall, At: e.Sink.Via})
	}
	if e.To == sinks.Stdout && e.Sink.Class == model.Write && x.IsRemark(e.Sink) {
		e.Sink = e.Sink.AsLog(guess.Diagnostic)
	}
	e.Data, e.Sink.Needs = x.marks(x.fewSymbols(e.Data, heap.MaxMarks/2+x.room(heap.FewMarks, 6))), x.SettingFor(e.Sink)
	return e
}

// addEffect adds some of an effect's data to a list that may have max items.
func (x *exporter) addEffect(list []summary.Effect, e summary.Effect, data heap.Marks, max int) []summary.Effect {
	if e.Data = data; len(data) == 0 {
		return list
	}
	last := -1
	for i, o := range list {
		if o.Sink.Class == e.Sink.Class && o.Sink.JSON == e.Sink.JSON && o.Sink.Key == e.Sink.Key && o.Sink.To == e.Sink.To && o.Sink.InTurn == e.Sink.InTurn && sameWriter(o.To, e.To) {
			e.Data, last = e.Data.Only(func(m *heap.Mark) bool { return !o.Data.Covers(m) }), i
			if o.Sink.Needs != e.Sink.Needs { // it may stand for both
				list[i].Sink.Needs = leak.Setting{}
			}
		}
	}
	if e.Sink.Class == model.Log || e.Sink.Key {
		// These are everywhere, so follow them through parameters only.
		e.Data = e.Data.Only(func(m *heap.Mark) bool {
			isWhole := !e.Sink.Key || len(m.Part) == 0 && m.Via == 0 || m.Ops&heap.OpJoin != 0
			if m.Input != nil && m.Input.Param != 0 && m.Input.Depth <= 2 && isWhole {
				return true
			} else if !e.Sink.Key { // a key shows no more than a condition does
				x.EndMarks(leak.Faded, e.Sink.Call(), heap.Marks{m})
			}
			return false
		})
	}
	if e.Sink.Via != nil && !passesOn(e) {
		e.Sink.Distance++
	}
	switch {
	case len(e.Data) == 0 || e.Sink.Distance > policy.MaxDistance && e.Data[0].IsSure():
	case last >= 0 && (len(list) >= max/2 || e.Sink.Class == model.Log):
		list[last].Data = list[last].Data.Union(e.Data)
	case len(list) < max:
		list = append(list, e)
	default:
		x.EndMarks(leak.AtBound, e.Sink.Call(), e.Data)
	}
	return list
}

// isOwnBusiness reports whether a sink does not concern the function's callers: the encoder
// or the checksum behind a String method.
func (f *frame) isOwnBusiness(sink leak.Sink) bool {
	if f.Fn.Obj == nil {
		return false
	}
	name, isMethod := f.Fn.Obj.Name(), f.Fn.Obj.Signature().Recv() != nil
	return isMethod && (sink.Class == model.Encode || sink.Class == model.Hash) && (name == "String" || name == "Error" || name == "GoString")
}

// isChecksumOfStream reports whether a hash is one that a compressing writer
// keeps. For the callers of its exported methods, the sink is that writer or none.
func (f *frame) isChecksumOfStream(sink leak.Sink) bool {
	if sink.Class != model.Hash || sink.Key || f.Fn.Obj == nil || !f.Fn.Obj.Exported() || f.Fn.Obj.Signature().Recv() == nil {
		return false
	}
	recv := f.Fn.Obj.Signature().Recv().Type()
	return model.HasMethod(recv, "Write") && model.HasMethod(recv, "Close")
}

func rankOfEffect(e summary.Effect) int {
	switch {
	case e.Sink.Class == model.Log:
		return 2
	case e.Sink.Class == model.Cut || e.Sink.Key:
		return 1
	}
	return 0
}

func sameWriter(a, b *heap.Value) bool {
	return a == b || a != nil && b != nil && len(a.From)+len(a.Refs) > 0 && slices.Equal(a.From, b.From) && slices.Equal(a.Refs, b.Refs)
}
