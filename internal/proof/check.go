package proof

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/detvet/detvet/internal/directive"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// A Failure is a hazard that a marked function reaches.
type Failure struct {
	*Hazard
	At      ast.Node // where it is reported: the hazard's Node or, if that is generated, a call that leads to it
	In      ast.Node // the declaration around that
	Subject string   // what must be deterministic, as the subject of a sentence
	Calls   []Call   // in this package, from the marked function on

	Obstacle    ast.Node // where the proof of an order has failed, or nil
	Explanation string   // why
}

// A Call is one step from a marked function towards a hazard.
type Call struct {
	At     ast.Node
	Callee string
}

// A root is a unit that must be deterministic.
type root struct {
	*unit
	name, role string
	inputs     []types.Type // that may bring code from outside
}

// A visit is a unit, and a shortest way to it from a root.
type visit struct {
	*unit
	root *root
	from *visit
	by   ast.Node
}

type checker struct {
	*prover
	result *Result
	told   map[told]bool
}

type told struct {
	origin
	at ast.Node
}

// check finds the hazards that the marked functions reach.
func (p *prover) check() *Result {
	c := &checker{prover: p, result: &Result{checked: map[ast.Node]bool{}}, told: map[told]bool{}}
	p.reported = map[origin]bool{}
	if !p.isUsers {
		return c.result
	}
	roots := c.roots()
	c.search(roots, func(h *Hazard) bool { return h.Target == "" })
	if len(roots) > 0 {
		p.propagate()
	}
	for i := range roots {
		if outside := c.outsideCode(&roots[i]); len(outside) > 0 {
			c.search(roots[i:i+1], func(h *Hazard) bool { return h.Target != "" && slices.ContainsFunc(outside, h.Target.meets) })
		}
	}
	for _, u := range p.scanned { // an importer's mark may need these
		if v, ok := u.obj.(*types.Var); ok && p.ignoreAt(u.node) != nil && len(p.targetsIn(v.Type())) > 0 && p.isOpen(v) {
			c.use(p.ignoreAt(u.node))
		}
		for _, h := range u.hazards {
			if h.ignore != nil && h.Target == "" && h.Influence != model.ByOrder && h.Influence != model.ByTiming && h.Influence != model.ByAddress && h.Influence != model.ByZone {
				c.use(h.ignore)
			}
		}
	}
	return c.result
}

func (c *checker) use(ignore *directive.Ignore) {
	if !slices.Contains(c.result.Used, ignore) {
		c.result.Used = append(c.result.Used, ignore)
	}
}

func (c *checker) roots() (roots []root) {
	if !c.marks.Any {
		return nil
	}
	note := func(sig *types.Signature) {
		if name := c.takenName(sig); name != "" && !slices.Contains(c.result.Taken, name) {
			c.result.Taken = append(c.result.Taken, name)
		}
	}
	for _, u := range c.order {
		if r, ok := c.variableRoot(u); ok {
			roots = append(roots, r)
		}
		if !c.isMarked(u) {
			continue
		}
		r, sig := root{unit: u, name: u.name()}, u.signature()
		for i, v := range operandsOf(sig) {
			if t := parameterType(sig, v); !u.Demands.Has(i) {
				r.inputs = append(r.inputs, t)
			} else {
				r.inputs = append(r.inputs, handedOut(t)...)
			}
		}
		note(sig)
		roots = append(roots, r)
	}
	for _, u := range c.order {
		for i := 0; c.isChecked(u) && i < len(u.obligations); i++ {
			if sig, ok := u.obligations[i].as.(*types.Signature); ok {
				note(sig)
			}
			r := c.discharge(u, u.obligations[i])
			c.scanned, roots = append(c.scanned, r.unit), append(roots, r)
		}
	}
	return roots
}

// variableRoot returns the root for a variable that holds a function, if its package is marked, or
// if it is the var _ = pkg.Func that marks a function in another package of the module.
func (c *checker) variableRoot(u *unit) (root, bool) {
	spec, isVar := u.node.(*ast.ValueSpec)
	sig, isFunc := u.obj.Type().Underlying().(*types.Signature)
	if !isVar || !isFunc || len(spec.Values) == 0 {
		return root{}, false
	}
	r := root{unit: u, name: u.name(), inputs: slices.Collect(parameterTypes(sig))}
	if u.obj.Name() != "_" {
		return r, c.directives.IsDeterministic && c.isChecked(u)
	}
	for _, value := range spec.Values {
		if fn, ok := c.info.Uses[syntax.NameIn(value)].(*types.Func); ok && slices.Contains(c.directives.Deterministic, fn.Origin()) && !isAbstract(fn) && c.isInModule(fn.Pkg().Path()) {
			r.name = c.nameOf(fn)
			return r, fn.Pkg() != c.pass.Pkg
		}
	}
	return root{}, false
}

// handedOut returns the types of what a function, or the methods of an interface, can give to their caller.
// The code in those may be older than the call, so to check the argument does not cover it.
func handedOut(t types.Type) (out []types.Type) {
	add := func(sig *types.Signature) {
		for result := range sig.Results().Variables() {
			out = append(out, result.Type())
		}
		for param := range sig.Params().Variables() {
			if callback, ok := param.Type().Underlying().(*types.Signature); ok {
				out = slices.AppendSeq(out, parameterTypes(callback))
			}
		}
	}
	switch t := t.Underlying().(type) {
	case *types.Signature:
		add(t)
	case *types.Interface:
		for method := range t.Methods() {
			if model.ConductOf(method) == nil && !isMessage(t) {
				add(method.Signature())
			}
		}
	}
	return out
}

// outsideCode returns the kinds of outside code that a root may call (C2).
func (c *checker) outsideCode(r *root) []target {
	if !slices.ContainsFunc(r.reached.Hazards, func(h *Hazard) bool { return h.Target != "" }) && len(c.directives.Ignores) == 0 {
		return nil
	}
	outside := slices.Clone(r.reached.Opens)
	for _, t := range r.inputs {
		outside = append(outside, c.targetsIn(t)...)
	}
	return outside
}

// search goes breadth first from some roots, and reports the hazards that count.
func (c *checker) search(roots []root, counts func(*Hazard) bool) {
	var queue []*visit
	seen := map[*unit]bool{}
	for i := range roots {
		queue, seen[roots[i].unit] = append(queue, &visit{unit: roots[i].unit, root: &roots[i]}), true
	}
	for ; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		c.result.checked[v.node] = true
		for _, h := range v.hazards {
			if !counts(h) {
				continue
			} else if h.ignore != nil {
				c.use(h.ignore)
			} else {
				c.report(v, h)
			}
		}
		for _, e := range v.edges {
			if e.ignore != nil && slices.ContainsFunc(c.reachOf(e.to), counts) {
				c.use(e.ignore)
			} else if e.ignore == nil && !seen[e.to] && !c.logsCall(v.unit, e.at) {
				queue, seen[e.to] = append(queue, &visit{e.to, v.root, v, e.at}), true
			}
		}
	}
}

// reachOf returns the hazards in a unit and in all that it reaches.
func (c *checker) reachOf(u *unit) (hazards []*Hazard) {
	seen := map[*unit]bool{u: true}
	for queue := []*unit{u}; len(queue) > 0; queue = queue[1:] {
		hazards = append(hazards, queue[0].hazards...)
		for _, e := range queue[0].edges {
			if !seen[e.to] {
				queue, seen[e.to] = append(queue, e.to), true
			}
		}
	}
	return hazards
}

func (c *checker) report(v *visit, h *Hazard) {
	f := Failure{Hazard: h, At: h.Node, In: v.decl.Node, Subject: v.root.name}
	if v.root.role != "" {
		f.Subject += " " + v.root.role
	}
	if h.obstacle != nil {
		f.Obstacle, f.Explanation = h.obstacle.at, h.obstacle.why
	}
	for step := v; step.from != nil; step = step.from {
		f.Calls = slices.Insert(f.Calls, 0, Call{step.by, step.name()})
		if c.isGenerated(f.At) {
			f.At, f.In = step.by, step.from.decl.Node
		}
	}
	// What the user can repair where it is gets one finding. Anything else is repaired at each call.
	key := told{origin: h.origin()}
	key.target = "" // one value may have many methods
	if !c.isInModule(h.Place.Package) {
		key.at = h.Node
	}
	if !c.told[key] {
		c.told[key], c.result.Failures = true, append(c.result.Failures, f)
		c.reported[h.origin()] = f.At == h.Node && h.Place.Package == c.pass.Pkg.Path() && h.Place == c.newScan(v.unit).place(h.Node) && !v.root.isTest
	}
}
