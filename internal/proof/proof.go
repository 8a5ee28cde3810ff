package proof

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/detvet/detvet/internal/directive"
	"github.com/detvet/detvet/internal/flow"
	"github.com/detvet/detvet/internal/flow/program"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/proof/code"
)

// Analyzer reports nothing. Its result, a *Result, says where the proofs of a package fail.
var Analyzer = &analysis.Analyzer{
	Name:       "detproof",
	Doc:        "check the functions that are marked as deterministic, for detvet's analyzers",
	Run:        run,
	Requires:   []*analysis.Analyzer{flow.Directives},
	ResultType: reflect.TypeFor[*Result](),
	FactTypes:  []analysis.Fact{new(summariesFact), new(marksFact)},
}

// Settings holds the flags of the analyzer that reports the result. They decide the facts too.
var Settings struct {
	Takes TypeNames // a function with a parameter of such a type is marked
	Tests bool      // marks that are not on one function hold in test files too
}

// A Result holds what the prover has found in one package.
type Result struct {
	Failures []Failure
	Used     []*directive.Ignore // those that vouch for something
	Taken    []string            // the names in Settings.Takes that have marked a function

	checked map[ast.Node]bool // all that marked code reaches
}

// Covers reports whether marked code reaches a node.
func (r *Result) Covers(n ast.Node) bool {
	for unit := range r.checked {
		if code.Contains(unit, n) {
			return true
		}
	}
	return false
}

func run(pass *analysis.Pass) (any, error) {
	module := program.ModuleOf(pass)
	directives := pass.ResultOf[flow.Directives].(*directive.Set)
	isStandard := model.IsStandard(pass.Pkg.Path()) && (module.Path == "" || module.Path == "std")
	if isStandard && len(directives.Deterministic) == 0 && !directives.IsDeterministic {
		return new(Result), nil // it is described by tables
	}
	p := &prover{
		pass: pass, info: pass.TypesInfo, module: module.Path, directives: directives,
		isUsers:   !module.IsDependency,
		units:     map[types.Object]*unit{},
		summaries: map[types.Object]*summary{},
		targets:   map[types.Type][]target{},
		readings:  map[readingKey]*reading{},
		optional:  map[*types.Named][]site{},
	}
	p.declare()
	p.readMarks()
	for _, u := range p.order {
		if p.isExported(u) || p.isUsers && p.marks.Any {
			p.complete(u)
		}
	}
	result := p.check()
	p.exportFacts()
	return result, nil
}

// A prover analyses one package.
type prover struct {
	pass             *analysis.Pass
	info             *types.Info
	module           string
	isUsers          bool // the package is being worked on, and is no dependency
	directives       *directive.Set
	marks            marksFact
	implements       map[*types.Func]bool // the methods that implement a marked one
	markedInterfaces []*types.Interface
	takenTypes       map[*types.TypeName]string // those of Settings.Takes; nil until it is needed
	generated        map[*token.File]bool
	hidden           map[string]bool // the unexported methods of the package's interfaces

	units    map[types.Object]*unit // of functions and package-level variables
	order    []*unit                // as declared
	scanned  []*unit
	stale    []*unit         // have read a summary that has changed since
	reported map[origin]bool // here, so that importers need not

	summaries   map[types.Object]*summary // of libraries and other packages
	targets     map[types.Type][]target
	readings    map[readingKey]*reading
	optional    map[*types.Named][]site
	initWriters map[*types.Var][]*unit      // nil until it is needed
	aliases     map[*types.Var][]*types.Var // with it: the variables that are declared to point to one
	written     map[*types.Var]bool         // likewise
}

// declare makes a unit of each function and package-level variable.
func (p *prover) declare() {
	p.generated, p.hidden = map[*token.File]bool{}, map[string]bool{}
	for _, file := range p.pass.Files {
		tokens := p.pass.Fset.File(file.FileStart)
		if tokens == nil {
			continue
		}
		p.generated[tokens] = program.IsGenerated(file)
		add := func(obj types.Object, node ast.Node) {
			if obj != nil {
				u := &unit{obj: obj, node: node, file: file, decl: &code.Decl{Info: p.info, Node: node}, isTest: strings.HasSuffix(tokens.Name(), "_test.go")}
				p.units[obj], p.order = u, append(p.order, u)
			}
		}
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				add(p.info.Defs[decl.Name], decl)
				p.noteHiddenMethods(decl.Type)
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					switch spec := spec.(type) {
					case *ast.TypeSpec:
						p.noteHiddenMethods(spec)
					case *ast.ValueSpec:
						for i := 0; decl.Tok == token.VAR && i < len(spec.Names); i++ {
							add(p.info.Defs[spec.Names[i]], spec)
						}
					}
				}
			}
		}
	}
}

func (p *prover) noteHiddenMethods(root ast.Node) {
	for n := range ast.Preorder(root) {
		iface, ok := n.(*ast.InterfaceType)
		for i := 0; ok && i < len(iface.Methods.List); i++ {
			if names := iface.Methods.List[i].Names; len(names) > 0 && !names[0].IsExported() {
				p.hidden[names[0].Name] = true
			}
		}
	}
}

// isExported reports whether another package may need a unit's summary. An unexported
// method is needed there when its type is converted to one of this package's interfaces.
func (p *prover) isExported(u *unit) bool {
	if p.pass.Pkg.Name() == "main" || !u.obj.Exported() && !p.isInterfaceMethod(u) {
		return false
	}
	return p.conduct(u.obj) == nil
}

func (p *prover) isInterfaceMethod(u *unit) bool {
	fn, ok := u.obj.(*types.Func)
	return ok && fn.Signature().Recv() != nil && p.hidden[fn.Name()]
}

// isInModule reports whether a package is the one that is being analysed, or in its module.
func (p *prover) isInModule(path string) bool {
	return path == p.pass.Pkg.Path() || p.module != "" && strings.HasPrefix(path+"/", p.module+"/")
}

func (p *prover) isGenerated(n ast.Node) bool { return p.generated[p.pass.Fset.File(n.Pos())] }
