package model

import (
	"go/types"
	"slices"
	"strings"
	"sync"
)

// A Conduct is what a proof of determinism may take for granted about a library's function or
// variable. Unlike a [Row], it tells all: a function does nothing that its conduct leaves out,
// other than to call the functions and the interfaces' methods that it is given.
type Conduct struct {
	Does    Action
	With    int       // the operand that it Changes, or the function that it Spawns
	Depends Influence // what can change its results, other than its operands
	Fresh   bool      // its first result is a new object
	Syncs   bool      // it is how goroutines share memory: a lock or an atomic operation
	Adds    bool      // it Changes an integer by adding to it
	Keyed   bool      // it Changes only the entry of a map whose key is operand 1
	Remote  bool      // the functions that it is given run elsewhere, and only their results are replayed
	Unsure  bool      // an encoder that writes a map in map order, unless it is seen to have an option that sorts
}

// An Action is the effect of a call.
type Action uint8

// The actions.
const (
	Computes Action = iota // none
	Changes                // it changes what one operand points to, and nothing further away
	Outputs                // it writes to a stream
	Acts                   // it may change anything
	Logs                   // it writes a log or a metric
	Quits                  // it writes a log, and ends the program
	Spawns                 // it starts a goroutine
)

// An Influence is something other than arguments and state that can change what a function does.
type Influence uint8

// The influences.
const (
	NoInfluence Influence = iota
	ByOrder
	ByTiming
	ByClock
	ByChance
	ByEnvironment
	ByHost
	ByProcess
	ByZone
	ByAddress
	ByBuild
	ByUnknownCode
)

type conducts = []group[Conduct]

var conductIndex = sync.OnceValue(func() index[Conduct] { return newIndex(slices.Concat(stdConducts, libraryConducts)) })

// ConductOf returns the conduct of a function, a method or a package-level variable or constant, or nil.
func ConductOf(obj types.Object) *Conduct {
	name := obj.Name()
	if fn, ok := obj.(*types.Func); ok {
		if fn.Pkg() == nil {
			return &computes // error.Error
		}
		name = Name(fn)
	}
	return conductIndex().lookup(obj.Pkg(), name)
}

// IsStandard reports whether an import path is in one of the standard library's trees.
func IsStandard(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	return !strings.Contains(first, ".") && strings.Contains(standardTrees, " "+first+" ")
}

const standardTrees = " archive bufio bytes cmp compress container context crypto database debug embed encoding errors expvar flag fmt go hash html" +
	" image index internal io iter log maps math mime net os path plugin reflect regexp runtime simd slices sort strconv strings structs sync" +
	" syscall testing text time unicode unique unsafe uuid vendor weak "

var (
	computes = Conduct{}
	makes    = Conduct{Fresh: true}
	mutates  = Conduct{Does: Changes}
	outputs  = Conduct{Does: Outputs}
	acts     = Conduct{Does: Acts}
	logging  = Conduct{Does: Logs}
	quits    = Conduct{Does: Quits}
	syncs    = Conduct{Syncs: true}
)

func changes(operand int) Conduct { return Conduct{Does: Changes, With: operand} }

// reads is the conduct of a function that depends on something, and has no effect.
func reads(i Influence) Conduct { return Conduct{Depends: i} }

// actsBy is the conduct of a function that depends on something, and has an effect.
func actsBy(i Influence) Conduct { return Conduct{Does: Acts, Depends: i} }

// WriterConduct returns the conduct of an interface's method that is like io.Writer's or error's, or nil.
func WriterConduct(fn *types.Func) *Conduct {
	if isWrite(fn) {
		return &outputs
	} else if fn.Name() == "Error" && fn.Signature().Params().Len() == 0 {
		return &computes
	}
	return nil
}

// IsDescribed reports whether a package is a library that has conducts, so that its private parts are its own affair.
func IsDescribed(pkg *types.Package) bool {
	return pkg != nil && (IsStandard(pkg.Path()) || conductIndex()[canonicalPath(pkg.Path())] != nil || strings.HasPrefix(pkg.Path(), "google.golang.org/protobuf/"))
}
