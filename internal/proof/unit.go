package proof

import (
	"fmt"
	"go/ast"
	"go/types"
	"reflect"
	"slices"

	"github.com/detvet/detvet/internal/directive"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/proof/code"
)

// A unit is a function, a package-level variable, or an expression that is checked like a marked function.
type unit struct {
	obj    types.Object // nil for an expression
	node   ast.Node
	decl   *code.Decl // that holds the node
	file   *ast.File
	isTest bool

	summary
	findings
	reached reach
	callers []*unit // that have read its summary
	runs    int
	running bool
	queued  bool
	isEarly bool // its summary was read before it was complete

	hasLists      bool // the next two are known
	blind, sorted model.Operands
}

// findings are what one scan of a unit finds.
type findings struct {
	hazards     []*Hazard
	edges       []edge
	opens       []target
	obligations []obligation
	fails       bool // in a dependency: it has a sure hazard, so the scan has stopped
	logs, sorts bool // it calls such a function
}

// An edge leads to a unit of the same package.
type edge struct {
	to     *unit
	at     ast.Node
	ignore *directive.Ignore
}

// name returns what a chain of calls says for the unit.
func (u *unit) name() string {
	if fn, ok := u.obj.(*types.Func); ok {
		return model.Name(fn)
	}
	return u.obj.Name()
}

// signature returns that of a function, or nil.
func (u *unit) signature() *types.Signature {
	if fn, ok := u.obj.(*types.Func); ok {
		return fn.Signature()
	}
	return nil
}

// complete scans a unit, and again all that has read a summary too early.
func (p *prover) complete(u *unit) {
	if u.runs == 0 {
		p.analyse(u)
	}
	p.refresh()
}

func (p *prover) refresh() {
	for len(p.stale) > 0 {
		next := p.stale[0]
		p.stale, next.queued = p.stale[1:], false
		p.analyse(next)
	}
}

// summaryFor returns what is known so far about a unit. If that changes, the reader is scanned again.
func (p *prover) summaryFor(reader, u *unit) *summary {
	if u.runs == 0 {
		p.analyse(u)
	}
	u.isEarly = u.isEarly || u.running
	if n := len(u.callers); n == 0 || u.callers[n-1] != reader {
		u.callers = append(u.callers, reader)
	}
	return &u.summary
}

// maxRuns bounds the scans of a recursive function. Its summary only grows, so few get near.
const maxRuns = 64

func (p *prover) analyse(u *unit) {
	if u.runs++; u.runs == 1 {
		p.scanned = append(p.scanned, u)
	} else if u.runs > maxRuns+1 {
		return
	}
	s := p.newScan(u)
	u.running = true
	if cause := s.protected(); cause != nil {
		s.found.fails, s.next = false, summary{effects: effects{Unknown: true}}
		s.hazard(model.ByUnknownCode, u.node, fmt.Sprint("detvet has failed on this code, please report it: ", cause))
	}
	u.running, u.findings = false, s.found
	changes := !reflect.DeepEqual(u.summary.withoutNodes(), s.next.withoutNodes())
	if u.summary = s.next; changes {
		for _, caller := range u.callers {
			if !caller.queued {
				p.stale, caller.queued = append(p.stale, caller), true
			}
		}
	}
}

func (s *scan) protected() (cause any) {
	defer func() { cause = recover() }()
	if s.unit.runs > maxRuns {
		return "its summary does not settle"
	}
	s.run()
	return nil
}

// withoutNodes returns a summary that is cheap to compare.
func (s summary) withoutNodes() summary {
	if s.Shuffled != nil {
		s.Shuffled = &shuffled{Result: s.Shuffled.Result, IDs: s.Shuffled.IDs}
	}
	return s
}

// Bounds on what a summary says about all that a function reaches. Past
// them it still fails, but a user sees further hazards only once some are gone.
const (
	maxHazards = 32 // in the user's code; a dependency names one
	maxTargets = 12 // further calls through values are taken to have any target
)

// propagate gives each scanned unit the hazards of all that it reaches, each by a shortest way.
func (p *prover) propagate() {
	type arrival struct {
		at     *unit
		hazard *Hazard
		open   target
	}
	var queue []arrival
	arrive := func(a arrival) {
		if a.hazard == nil {
			if admitOpen(&a.at.reached.Opens, &a.open) {
				queue = append(queue, a)
			}
		} else if a.hazard = p.admit(&a.at.reached, a.hazard); a.hazard != nil {
			queue = append(queue, a)
		}
	}
	into := map[*unit][]edge{} // each leads back to a caller
	logged := map[ast.Node]bool{}
	for _, u := range p.scanned {
		u.reached = reach{}
		for _, e := range u.edges {
			if e.ignore == nil {
				into[e.to] = append(into[e.to], edge{to: u, at: e.at})
			}
		}
		for _, h := range u.hazards {
			if h.ignore == nil && !p.reported[h.origin()] {
				arrive(arrival{at: u, hazard: h})
			}
		}
		for _, open := range u.opens {
			arrive(arrival{at: u, open: open})
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		a := queue[0]
		for _, e := range into[a.at] {
			if a.hazard == nil {
				arrive(arrival{at: e.to, open: a.open})
			} else if p.lacks(&e.to.reached, a.hazard) {
				if _, isKnown := logged[e.at]; !isKnown {
					logged[e.at] = p.logsCall(e.to, e.at)
				}
				if !logged[e.at] {
					arrive(arrival{at: e.to, hazard: a.hazard.behind(p.nameOf(a.at.obj), e.at)})
				}
			}
		}
	}
}

// logsCall reports whether a unit that has been scanned does nothing with a call but to log its result.
func (p *prover) logsCall(u *unit, call ast.Node) bool {
	return u.logs && p.newScan(u).isLoggedCall(call)
}

// lacks reports whether a hazard tells anything new, and there is room for it.
func (p *prover) lacks(r *reach, h *Hazard) bool {
	if !p.isUsers && len(r.Hazards) > 0 && r.Hazards[0].Target == "" {
		return false
	}
	sure := 0
	for _, old := range r.Hazards {
		if old.Target == "" {
			sure++
		}
		if old.Target == h.Target && (h.Target != "" || old.origin() == h.origin()) || old.Target == anyTarget && h.Target != "" {
			return false
		}
	}
	return h.Target != "" || sure < maxHazards
}

// admit adds a hazard, unless one like it is there. It returns that hazard, or a wider one in its place, or nil.
func (p *prover) admit(r *reach, h *Hazard) *Hazard {
	if !p.lacks(r, h) {
		return nil
	}
	through := 0
	for _, old := range r.Hazards {
		if old.Target != "" {
			through++
		}
	}
	if h.Target == "" && !p.isUsers {
		r.Hazards = nil
	} else if h.Target != "" && through >= maxTargets {
		wide := *h
		wide.Target, h = anyTarget, &wide
	}
	r.Hazards = append(r.Hazards, h)
	return h
}

func admitOpen(opens *[]target, t *target) bool {
	if slices.Contains(*opens, *t) || slices.Contains(*opens, anyTarget) {
		return false
	}
	if len(*opens) >= maxTargets || *t == anyTarget {
		*opens, *t = nil, anyTarget
	}
	*opens = append(*opens, *t)
	return true
}
