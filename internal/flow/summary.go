package flow

import (
	"cmp"
	"go/types"
	"math/bits"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/directive"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/model"
)

// A summary is what a call of a function does, in terms of its inputs.
//
// Its values lead only to inputs and to detached cells, which stand for the
// objects that each call makes anew and hold their content in loc.first.
type summary struct {
	results    []*value
	stores     []store
	effects    []effect
	callbacks  []callback
	sorts      []sortedInput
	ends       []end            // where it loses sight of its inputs
	resets     []*loc           // the writers that it empties
	keys       []comparator.Key // what it compares, if it is a comparator
	role       directive.Role
	exits      bool // never returns
	concrete   bool // holds a source
	sure       bool // and has no doubt about it
	partial    bool // some calls in it were passed over, and may sort
	opaque     bool // reached a bound
	bodiless   bool // is not written in Go; set only when tracing
	makesError bool // its result is an error that is never nil
}

// A store is a change to memory that a caller can see.
type store struct {
	at  *loc
	v   *value
	via marks
}

// A sortedInput is sorted with all that it leads to: as bytes, as a sort.Interface or by a directive's word.
type sortedInput struct {
	at    *loc
	guess guess.Doubt // why it may leave ties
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
	if f.fn.cycleHead != nil {
		return few
	}
	return few + min(f.fn.size/nodesForOneMore, 4*few)
}

func (s *summary) isEmpty() bool {
	return len(s.stores)+len(s.effects)+len(s.callbacks)+len(s.sorts)+len(s.resets)+len(s.keys)+len(s.ends) == 0 && len(s.role) == 0 && !s.exits && !s.opaque && !s.partial && !s.makesError && !s.bodiless &&
		!slices.ContainsFunc(s.results, func(v *value) bool { return !v.isEmpty() })
}

func (f *frame) summarize(results []*value) *summary {
	if !f.fn.generated {
		for _, h := range f.hits {
			if f.told == nil {
				f.told = map[*Source]model.Classes{}
			}
			f.told[h.m.src] |= model.Classes(h.sink.Class)
		}
	}
	x := f.newExporter()
	s := &summary{exits: f.mem == nil, effects: x.effects(), callbacks: f.mergedCallbacks(), sorts: f.sorts, partial: f.skipped}
	defer func() { s.concrete, s.sure, s.ends = x.concrete, x.sure, f.inputEnds() }()
	if s.exits {
		return s
	}
	for _, v := range results {
		s.results = append(s.results, x.root(v))
	}
	for _, cell := range f.resets {
		if cell.param != 0 && cell.depth <= 2*shallowStore && len(s.resets) < maxResets {
			s.resets = append(s.resets, cell)
		}
	}
	var changes []store
	for _, cell := range f.cells {
		if cell.isInput() {
			changes = f.changes(changes, cell, f.mem.get(cell))
		}
	}
	ranks := map[*loc]int{}
	for _, c := range changes {
		ranks[c.at] = f.rank(c)
	}
	slices.SortStableFunc(changes, func(a, b store) int { return cmp.Compare(ranks[a.at], ranks[b.at]) })
	size := 0
	for _, c := range changes {
		isFar := c.at.depth > shortPath+1 && c.v.isPlainCopy()
		if len(s.stores) == maxStores || (isFar || size > f.room(storesSize, 4) || len(s.stores) >= f.room(fewStores, 6)) && ranks[c.at] > 1 {
			f.endValue(AtBound, f.fn.name(), c.v)
			continue
		}
		c.v = x.root(c.v)
		if size += f.room(fewValues, 4) - x.left; !isUnchanged(c.at, c.v) {
			c.via = x.fewSymbols(f.addresses[c.at.cell], maxTargets)
			s.stores = append(s.stores, c)
		}
	}
	return s
}

// changes appends the smallest parts of an input that have changed.
func (f *frame) changes(list []store, at *loc, v *value) []store {
	if at == nil || v == at.first {
		return list
	}
	if len(v.from) == 1 && v.from[0] == at && len(v.marks)+len(v.refs)+len(v.funcs) == 0 {
		for _, field := range v.fields {
			list = f.changes(list, at.child(field.step), field.v)
		}
		return list
	}
	if v.isBlank() && (at.global != nil || model.HasInfo(at.inputType(), types.IsNumeric|types.IsBoolean)) {
		return list
	}
	return append(list, store{at: at, v: v})
}

// isUnchanged reports whether v says no more than that at has its first content.
func isUnchanged(at *loc, v *value) bool {
	return len(v.from) == 1 && v.from[0] == at && len(v.refs) == 0 &&
		!v.marks.any(func(m *mark) bool { return m.input != at || m.take != takeMembers || m.state != derived }) &&
		!slices.ContainsFunc(v.fields, func(f field) bool { return !isUnchanged(at.child(f.step), f.v) })
}

// rank orders stores by how much they matter: a lost sort is a false alarm.
func (f *frame) rank(s store) int {
	rank := 3
	switch {
	case s.at.cell == s.at && len(s.v.from) == 0 && s.v.explicit(stepElem) != nil:
		return 0
	case f.leadsToOrder(s.v):
		return 1
	case len(s.v.refs) > 0 || s.v.marks.any(func(m *mark) bool { return m.ops&opJoin != 0 }):
		rank = 2
	case s.v.isPlainCopy():
		rank = 4
	}
	if s.at.global != nil {
		rank += 3
	}
	return rank*maxDepth + int(s.at.depth)
}

func (f *frame) mergedCallbacks() []callback {
	var merged []callback
	for _, c := range f.callbacks {
		i := slices.IndexFunc(merged, func(o callback) bool { return o.fn == c.fn && len(o.args) == len(c.args) })
		switch {
		case i >= 0:
			args := slices.Clone(merged[i].args)
			for j := range args {
				args[j] = join(args[j], c.args[j])
			}
			merged[i].args = args
		case len(merged) < maxCallbacks:
			merged = append(merged, c)
		}
	}
	return merged
}

// effects returns one effect for each kind of sink and each writer that an input reaches.
func (x *exporter) effects() []effect {
	all := slices.Clone(x.frame.effects)
	slices.SortStableFunc(all, func(a, b effect) int { return cmp.Compare(a.rank(), b.rank()) })
	var sure, doubted []effect
	for _, e := range all {
		x.spend(len(sure) + len(doubted))
		e = x.asCallersSee(e)
		sure = x.addEffect(sure, e, e.data.only((*mark).isSure), maxEffects)
		if e.sink.Via != nil && !passesOn(e) && e.sink.distance >= maxDistance {
			e.data = e.data.doubted(Doubt{guess.Far, e.sink.Via})
		}
		doubted = x.addEffect(doubted, e, e.data.only(func(m *mark) bool { return !m.isSure() }), maxDoubtedEffects)
	}
	return append(sure, doubted...)
}

// asCallersSee returns an effect with the doubts that only the whole function gives rise to.
func (x *exporter) asCallersSee(e effect) effect {
	isOwn := x.isOwnBusiness(e.sink) || e.sink.Class == model.Compare && x.isForSomeKinds(e.sink)
	if name := x.fn.name(); x.isChecksumOfStream(e.sink) {
		if isOwn = !strings.HasPrefix(name.Name, "Write"); !isOwn {
			e.to, e.sink = x.params[0].initial(), Sink{Site: Site{Node: name}, Class: model.Write, Name: displayName(x.fn.obj), direct: true}
		}
	}
	if isOwn {
		e.data = e.data.doubted(Doubt{guess.OwnBusiness, e.sink.call()})
	}
	if x.skipped && e.sink.Via != nil { // what it writes may have been sorted first
		e.data = e.data.doubted(Doubt{guess.UnknownCall, e.sink.Via})
	}
	if e.to == stdout && e.sink.Class == model.Write && x.isRemark(e.sink) {
		e.sink = e.sink.asLog(guess.Diagnostic)
	}
	e.data, e.sink.needs = x.marks(x.fewSymbols(e.data, maxMarks/2+x.room(fewMarks, 6))), x.settingFor(e.sink)
	return e
}

// addEffect adds some of an effect's data to a list that may have max items.
func (x *exporter) addEffect(list []effect, e effect, data marks, max int) []effect {
	if e.data = data; len(data) == 0 {
		return list
	}
	last := -1
	for i, o := range list {
		if o.sink.Class == e.sink.Class && o.sink.JSON == e.sink.JSON && o.sink.Key == e.sink.Key && sameWriter(o.to, e.to) {
			e.data, last = e.data.only(func(m *mark) bool { return !o.data.covers(m) }), i
			if o.sink.needs != e.sink.needs { // it may stand for both
				list[i].sink.needs = setting{}
			}
		}
	}
	if e.sink.Class == model.Log || e.sink.Key {
		// These are everywhere, so follow them through parameters only.
		e.data = e.data.only(func(m *mark) bool {
			isWhole := !e.sink.Key || len(m.part) == 0 && m.via == 0 || m.ops&opJoin != 0
			if m.input != nil && m.input.param != 0 && m.input.depth <= 2 && isWhole {
				return true
			} else if !e.sink.Key { // a key shows no more than a condition does
				x.endMarks(Faded, e.sink.call(), marks{m})
			}
			return false
		})
	}
	if e.sink.Via != nil && !passesOn(e) {
		e.sink.distance++
	}
	switch {
	case len(e.data) == 0 || e.sink.distance > maxDistance && e.data[0].isSure():
	case last >= 0 && (len(list) >= max/2 || e.sink.Class == model.Log):
		list[last].data = list[last].data.union(e.data)
	case len(list) < max:
		list = append(list, e)
	default:
		x.endMarks(AtBound, e.sink.call(), e.data)
	}
	return list
}

// isOwnBusiness reports whether a sink does not concern the function's callers: the encoder
// or the checksum behind a String method.
func (f *frame) isOwnBusiness(sink Sink) bool {
	if f.fn.obj == nil {
		return false
	}
	name, isMethod := f.fn.obj.Name(), f.fn.obj.Signature().Recv() != nil
	return isMethod && (sink.Class == model.Encode || sink.Class == model.Hash) && (name == "String" || name == "Error" || name == "GoString")
}

// isChecksumOfStream reports whether a hash is one that a compressing writer
// keeps. For the callers of its exported methods, the sink is that writer or none.
func (f *frame) isChecksumOfStream(sink Sink) bool {
	if sink.Class != model.Hash || sink.Key || f.fn.obj == nil || !f.fn.obj.Exported() || f.fn.obj.Signature().Recv() == nil {
		return false
	}
	recv := f.fn.obj.Signature().Recv().Type()
	return model.HasMethod(recv, "Write") && model.HasMethod(recv, "Close")
}

func (e effect) rank() int {
	switch {
	case e.sink.Class == model.Log:
		return 2
	case e.sink.Class == model.Cut || e.sink.Key:
		return 1
	}
	return 0
}

func sameWriter(a, b *value) bool {
	return a == b || a != nil && b != nil && len(a.from)+len(a.refs) > 0 && slices.Equal(a.from, b.from) && slices.Equal(a.refs, b.refs)
}

// withoutGlobals returns the part of a summary that other packages can use.
func (s *summary) withoutGlobals() summary {
	out := *s
	out.stores = slices.DeleteFunc(slices.Clone(s.stores), func(st store) bool { return st.at.global != nil })
	out.sorts = slices.DeleteFunc(slices.Clone(s.sorts), func(s sortedInput) bool { return s.at.global != nil })
	out.ends = slices.DeleteFunc(slices.Clone(s.ends), func(e end) bool { return e.input.global != nil })
	out.effects = nil
	for _, e := range s.effects {
		if e.data = e.data.only(func(m *mark) bool { return m.input == nil || m.input.global == nil }); len(e.data) > 0 {
			out.effects = append(out.effects, e)
		}
	}
	return out
}

// reach counts the pairs of an output and something that gets there: an operand, or any known order.
// It grows as a recursive function nears its fixed point, whatever else changes in its summary.
func (s *summary) reach() int {
	count, seen := 0, map[*loc]uint64{}
	for _, v := range s.results {
		count += bits.OnesCount64(v.origins(seen))
	}
	stored, sunk := map[int32]uint64{}, map[model.Class]uint64{}
	for _, st := range s.stores {
		stored[st.at.param] |= st.v.origins(seen)
	}
	for _, e := range s.effects {
		sunk[e.sink.Class] |= scalar(e.data).origins(seen)
	}
	for _, set := range stored {
		count += bits.OnesCount64(set)
	}
	for _, set := range sunk {
		count += bits.OnesCount64(set)
	}
	return count
}

// origins returns a bit for each operand that a summary's value comes from, and bit 0 for a known order.
func (v *value) origins(seen map[*loc]uint64) (set uint64) {
	add := func(l *loc) {
		if l.param != 0 {
			set |= 1 << min(l.param, 63)
		} else if !l.isInput() {
			if _, ok := seen[l]; !ok {
				seen[l] = l.first.origins(seen)
			}
			set |= seen[l]
		}
	}
	for _, m := range v.marks {
		switch {
		case !m.isSure() || m.take == takeRound || m.take == takeSize:
		case m.src != nil:
			set |= 1
		case m.input != nil:
			add(m.input)
		}
	}
	for _, l := range slices.Concat(v.from, v.refs) {
		add(l)
	}
	for _, f := range v.fields {
		set |= f.v.origins(seen)
	}
	return set
}
