package flow

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/directive"
	"github.com/detvet/detvet/internal/model"
)

// A Package holds what is known about the functions of one package, and about those that they call.
type Package struct {
	pass       *analysis.Pass
	pkg        *types.Package
	info       *types.Info
	module     string
	format     Format
	directives *directive.Set
	// analyze makes sure that a function has been interpreted, or is waiting for that.
	analyze func(*function)

	files        map[*token.File]fileKind
	order        []*function   // as declared
	bodiless     []*types.Func // exported, and not written in Go
	functions    map[*types.Func]*function
	initializers map[*types.Var]*function
	facts        importedFacts

	targets       map[*types.Func]*target
	sourcesAt     map[ast.Node][]*Source
	globalTags    map[*types.Var]marks
	sortedInPlace map[*types.Var]ast.Node // for a field or a variable, a function that sorts it
	soleMaps      map[types.Object]bool   // have one entry, or are rejected
	cursors       map[types.Object]bool   // the fields that are counted up or down
	typeCache     map[typeQuery]typeFacts
	methodCache   map[typeQuery]*types.Func
	writerCache   map[*types.Named]model.Trait
}

// An engine analyses the functions of one package, each before its callers.
type engine struct {
	*Package
	stale    []*function // have read a summary that has changed since
	depth    int
	failures []Failure
}

type fileKind struct{ test, generated bool }

// A function is a declared function, or the initializer of package-level variables.
type function struct {
	fileKind
	node ast.Node    // *ast.FuncDecl or *ast.ValueSpec
	obj  *types.Func // nil for an initializer

	suspect bool // a leak may start in it or in a callee
	called  bool // by another function of the package
	dynamic bool // it may be called through an interface or a function value
	size    int  // the nodes of its syntax
	sorts   bool // it calls a library's sort

	summary   *summary
	readers   []*function
	runs      int
	reach     int // the most that one of its summaries has had
	running   bool
	queued    bool
	level     int       // engine.depth at its first run
	cycleHead *function // the first to be analysed of a cycle that it is in, or nil
	early     bool      // its summary was read before it was complete

	makesError *bool // nil until it is asked
	hits       []hit
	withheld   []hit
	handed     marks // when tracing: the orders that its callers get
	ends       []end // of concrete marks
	leftovers  []leftover
	ignores    []*directive.Ignore // that have kept something out of its summary
}

// A target is what the engine knows about a function that is called.
type target struct {
	fn       *types.Func
	name     string
	row      *model.Row
	hashRow  *model.Row // the row if the receiver turns out to be a hash
	role     directive.Role
	abstract bool // an interface's method
	readable bool // its code is the user's own, so its name says nothing
	local    *function
	imported *summary
}

const (
	// A recursive function is interpreted again while the summaries that it has read
	// change: up to someRuns times for any change, and then while more inputs reach more outputs.
	someRuns = 3
	maxRuns  = 16
	// maxCallDepth bounds the functions that are being analysed at once. A deeper
	// callee waits for its own turn, and its callers are then analysed again.
	maxCallDepth = 200
)

var emptySummary = new(summary)

func newEngine(pass *analysis.Pass, tracing bool) *engine {
	e := &engine{Package: newPackage(pass, directive.Parse(pass.Fset, pass.Files, pass.TypesInfo, canAct), tracing)}
	e.analyze = e.start
	return e
}

// newPackage finds the functions of a package. It does not look into them.
func newPackage(pass *analysis.Pass, directives *directive.Set, tracing bool) *Package {
	e := &Package{
		pass: pass, pkg: pass.Pkg, info: pass.TypesInfo, directives: directives,
		facts:         importFacts(pass),
		files:         map[*token.File]fileKind{},
		functions:     map[*types.Func]*function{},
		initializers:  map[*types.Var]*function{},
		targets:       map[*types.Func]*target{},
		sourcesAt:     map[ast.Node][]*Source{},
		globalTags:    map[*types.Var]marks{},
		sortedInPlace: map[*types.Var]ast.Node{},
		soleMaps:      map[types.Object]bool{},
		cursors:       map[types.Object]bool{},
		typeCache:     map[typeQuery]typeFacts{},
		methodCache:   map[typeQuery]*types.Func{},
		writerCache:   map[*types.Named]model.Trait{},
	}
	if pass.Module != nil {
		e.module = pass.Module.Path
	}
	e.format = Format{pass.Fset, e.pkg.Path(), e.module, tracing}
	for _, file := range pass.Files {
		tokens := pass.Fset.File(file.FileStart)
		if tokens == nil {
			continue
		}
		kind := fileKind{strings.HasSuffix(tokens.Name(), "_test.go"), isGenerated(file)}
		e.files[tokens] = kind
		for _, decl := range file.Decls {
			e.declare(decl, kind)
		}
	}
	for _, d := range e.directives.Roles {
		e.target(d.Func).role = d.Role
	}
	return e
}

// isGenerated is ast.IsGenerated, but not for the header that cgo puts on a user's
// file. It also knows msgp's, which follows the package clause, and Thrift's.
func isGenerated(file *ast.File) bool {
	for _, group := range file.Comments {
		if len(file.Decls) > 0 && group.Pos() > file.Decls[0].Pos() {
			break
		}
		for _, c := range group.List {
			if strings.HasPrefix(c.Text, "// Code generated ") && strings.Contains(c.Text, " DO NOT EDIT") && !strings.Contains(c.Text, "cmd/cgo") ||
				strings.HasPrefix(c.Text, "// Autogenerated by ") {
				return true
			}
		}
	}
	return false
}

func (e *Package) declare(decl ast.Decl, kind fileKind) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if obj, ok := e.info.Defs[decl.Name].(*types.Func); ok && decl.Body != nil {
			fn := &function{fileKind: kind, node: decl, obj: obj, summary: emptySummary}
			e.order, e.functions[obj] = append(e.order, fn), fn
		} else if ok && obj.Exported() {
			e.bodiless = append(e.bodiless, obj)
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			if spec, ok := spec.(*ast.ValueSpec); ok && decl.Tok == token.VAR && len(spec.Values) > 0 {
				fn := &function{fileKind: kind, node: spec, summary: emptySummary}
				e.order = append(e.order, fn)
				for _, name := range spec.Names {
					if obj, ok := e.info.Defs[name].(*types.Var); ok {
						e.initializers[obj] = fn
					}
				}
			}
		}
	}
}

// initialValue returns what the package-level variable x is declared with, or nil.
func (e *Package) initialValue(x ast.Expr) ast.Expr {
	v, _ := e.info.Uses[nameIn(x)].(*types.Var)
	if init := e.initializers[v]; init != nil {
		spec := init.node.(*ast.ValueSpec)
		i := slices.IndexFunc(spec.Names, func(name *ast.Ident) bool { return name.Name == v.Name() })
		return ast.Unparen(spec.Values[min(i, len(spec.Values)-1)])
	}
	return nil
}

// surveyFiles surveys and returns the functions in test files, or those in the others.
func (e *engine) surveyFiles(tests bool) []*function {
	functions := slices.DeleteFunc(slices.Clone(e.order), func(fn *function) bool { return fn.test != tests })
	e.survey(functions)
	return functions
}

// analyzeExported analyses the functions whose summaries other packages may need.
func (e *engine) analyzeExported(functions []*function) {
	for _, fn := range functions {
		if fn.obj != nil && fn.obj.Exported() && e.isImportable() && e.target(fn.obj).row == nil {
			e.complete(fn)
		}
	}
}

// analyzeSuspects analyses the functions that may have findings.
func (e *engine) analyzeSuspects(functions []*function) {
	for _, fn := range functions {
		if fn.suspect {
			e.complete(fn)
		}
	}
	e.readLeftovers(functions)
}

// name returns the identifier that a function, or the first of its variables, is declared by.
func (fn *function) name() *ast.Ident {
	if spec, ok := fn.node.(*ast.ValueSpec); ok {
		return spec.Names[0]
	}
	return fn.node.(*ast.FuncDecl).Name
}

// isTestHelper reports whether a function takes a *testing.T or the like.
func (fn *function) isTestHelper() bool {
	if fn.obj == nil {
		return false
	}
	for param := range fn.obj.Signature().Params().Variables() {
		if t := param.Type(); model.IsNamed(t, "testing", "T") || model.IsNamed(t, "testing", "B") || model.IsNamed(t, "testing", "TB") {
			return true
		}
	}
	return false
}

// awaited returns the function that is being analysed and that fn's summary depends on, or nil.
func (fn *function) awaited() *function {
	for fn != nil && !fn.running {
		if fn.cycleHead == fn {
			return nil
		}
		fn = fn.cycleHead
	}
	return fn
}

func (e *Package) isImportable() bool { return e.pkg.Name() != "main" }

// complete analyses a function, and again all that has read a summary too early.
func (e *engine) complete(fn *function) {
	e.analyze(fn)
	for len(e.stale) > 0 {
		next := e.stale[0]
		e.stale, next.queued = e.stale[1:], false
		e.interpret(next)
	}
}

// start interprets a function for the first time, at once or when it is its turn.
func (e *engine) start(fn *function) {
	switch {
	case fn.runs > 0 || fn.queued:
	case e.depth < maxCallDepth:
		e.interpret(fn)
	default:
		e.stale, fn.queued = append(e.stale, fn), true
	}
}

func (e *engine) interpret(fn *function) {
	old := fn.summary
	if fn.runs++; fn.runs == 1 {
		fn.level = e.depth
	}
	fn.running = true
	e.depth++
	if !e.protect(fn, func() { Interpret(e.Package, fn) }) {
		fn.summary, fn.runs = &summary{opaque: true}, maxRuns
		fn.hits, fn.withheld, fn.ends, fn.leftovers = nil, nil, nil, nil
	}
	e.depth--
	fn.running = false

	if !fn.early && fn.runs == 1 {
		return
	}
	reach := fn.summary.reach()
	gains := reach > fn.reach
	fn.reach = max(reach, fn.reach)
	changes := sync.OnceValue(func() bool { return !bytes.Equal(e.format.encode(old), e.format.encode(fn.summary)) })
	for _, reader := range fn.readers {
		if !reader.queued && (gains && reader.runs < maxRuns || reader.runs < someRuns && changes()) {
			e.stale, reader.queued = append(e.stale, reader), true
		}
	}
}

// protect runs a part of the analysis of fn, and reports whether it got to the end.
func (e *engine) protect(fn *function, run func()) (ok bool) {
	defer func() {
		if cause := recover(); cause != nil && cause != errBound {
			failure := Failure{Node: fn.node, Func: "a variable's initializer", Cause: fmt.Sprint(cause)}
			if fn.obj != nil {
				failure.Node, failure.Func = fn.node.(*ast.FuncDecl).Name, displayName(fn.obj)
			}
			e.failures = append(e.failures, failure)
		}
	}()
	run()
	return true
}

// Interpret interprets a function once, with the summaries that its callees have so far.
// It leaves the function's own summary in fn, with its leaks.
func Interpret(p *Package, fn *function) {
	f := newFrame(p, fn)
	fn.ignores = nil
	var results []*value
	switch node := fn.node.(type) {
	case *ast.FuncDecl:
		sig := fn.obj.Signature()
		results = f.run(comparator.FuncOf(node), sig, f.inputs(sig))
		f.runUncalled()
		if f.mem != nil {
			f.sortByOwnMeans(node)
			f.returns(node, sig, results)
			f.traceResults(results)
		}
	case *ast.ValueSpec:
		f.initialize(node)
		f.runUncalled()
	}
	f.traceMemory()
	fn.summary, fn.hits, fn.withheld, fn.leftovers = f.summarize(results), withoutEchoes(f.hits), f.withheld, nil
	fn.ends = slices.DeleteFunc(f.ends, func(e end) bool { return e.src == nil })
	if f.hasOrder {
		fn.leftovers = f.leftovers(fn.summary)
	}
}

func (f *frame) initialize(spec *ast.ValueSpec) {
	values := f.evalList(spec.Values, len(spec.Names), func(i int) types.Type { return f.info.TypeOf(spec.Names[i]) })
	for i, name := range spec.Names {
		if obj, ok := f.info.Defs[name].(*types.Var); ok && name.Name != "_" {
			f.put(f.variable(obj), f.trimmed(values[i]))
			if tags := f.marksIn(values[i], func(l *loc) bool { return f.get(l).explicit(stepElem) == nil }, func(m *mark) bool {
				return m.state == tagged && (m.trait >= model.SortsMaps && m.trait < model.LocalZone || values[i].marks.trait(m.trait) != 0)
			}); len(tags) > 0 {
				f.globalTags[obj] = tags
			}
		}
	}
}

func (e *Package) target(fn *types.Func) *target {
	t := e.targets[fn]
	if t != nil {
		return t
	}
	t = &target{fn: fn, name: displayName(fn), row: model.Func(fn), local: e.functions[fn]}
	e.targets[fn] = t
	if recv := fn.Signature().Recv(); recv != nil {
		t.abstract, t.hashRow = types.IsInterface(recv.Type()), model.HashMethod(fn.Name())
	}
	if t.readable = t.local != nil || !t.abstract && fn.Pkg() != e.pkg && e.isInModule(fn.Pkg()); t.row == nil && !t.readable {
		t.row = model.ByName(fn)
	}
	if fn.Pkg() == e.pkg {
		t.name = model.Name(fn)
	} else if data := e.facts.find(fn); data != nil {
		t.imported = e.format.decode(data)
		t.role = t.imported.role
	}
	return t
}

// summaryOf returns what a call does, or nil for an interface's method.
func (e *Package) summaryOf(t *target, reader *function) *summary {
	switch fn := t.local; {
	case t.abstract:
		return nil
	case t.imported != nil:
		return t.imported
	case fn == nil:
		return emptySummary
	default:
		e.analyze(fn)
		if n := len(fn.readers); n == 0 || fn.readers[n-1] != reader {
			fn.readers = append(fn.readers, reader)
		}
		if head := fn.awaited(); head != nil && reader.runs == 1 && (reader.cycleHead == nil || head.level < reader.cycleHead.level) {
			reader.cycleHead = head
		}
		fn.early = fn.early || fn.running || fn.runs == 0
		return fn.summary
	}
}

// canStand reports whether a finding from this frame may be placed at n.
func (f *frame) canStand(n ast.Node) bool { return f.canStandFor(n, f.fn) }

func (e *Package) canStandFor(n ast.Node, from *function) bool {
	if n == nil {
		return false
	}
	kind, ok := e.files[e.pass.Fset.File(n.Pos())]
	return ok && !kind.generated && kind.test == from.test
}

func (t *target) isSort() bool {
	return t.row != nil && (t.row.Op == model.Sort || t.row.Op == model.Sorted || t.row.Op == model.SortByLess)
}
