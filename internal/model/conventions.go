package model

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/guess"
)

// ByName returns the row of a function that is named like one that logs, or nil.
// It is a guess, for functions whose code is not the user's.
func ByName(fn *types.Func) *Row {
	sig := fn.Signature()
	results, hasParams := sig.Results(), sig.Params().Len() > 0
	if recv := sig.Recv(); recv != nil && IsLogger(recv.Type()) && hasParams && (results.Len() == 0 || results.Len() == 1 && IsLogger(results.At(0).Type())) {
		return &namedLogs
	}
	if results.Len() > 0 || !hasParams {
		return nil
	}
	name := strings.ToLower(fn.Name())
	if strings.HasSuffix(name, "debug") || strings.HasSuffix(name, "debugln") {
		return &namedLogs
	} else if !sig.Variadic() {
		return nil
	}
	for _, ending := range []string{"", "f", "ln", "w", "at", "fat"} {
		if verb, ok := strings.CutSuffix(name, ending); ok && guess.IsLogWord(verb) {
			if verb == "fatal" || verb == "panic" {
				return &namedFatal
			}
			return &namedLogs
		}
	}
	if words := guess.Words(fn.Name()); isPrintLike(sig) && len(words) > 0 && guess.IsLogWord(words[0]) { // ErrorJSON, logStep
		return &namedLogs
	}
	return nil
}

var (
	namedLogs  = Row{Op: Consume, Data: From(0), Class: Log, Format: FmtOther, Guessed: true}
	namedFatal = Row{Op: Consume, Data: From(0), Class: Log, Format: FmtOther, Guessed: true, Exits: true}
)

// IsLogger reports whether t is, or points to, a type that is named like a logger.
func IsLogger(t types.Type) bool {
	named := Named(t)
	return named != nil && guess.IsLogger(named.Obj().Name())
}

// LevelOf returns the word in a text that starts like "warning: " or "[DEBUG]", or "".
func LevelOf(text string) string {
	if end := strings.IndexAny(text, ":]"); end > 0 {
		if word := strings.TrimLeft(text[:end], "\n\t ["); guess.IsLogWord(word) {
			return word
		}
	}
	return ""
}

// isPrintLike reports whether the parameters are those of fmt.Print or fmt.Printf.
func isPrintLike(sig *types.Signature) bool {
	params := sig.Params()
	list, ok := params.At(params.Len() - 1).Type().(*types.Slice)
	return ok && types.IsInterface(list.Elem()) && (params.Len() == 1 || params.Len() == 2 && HasInfo(params.At(0).Type(), types.IsString))
}

func isWrite(fn *types.Func) bool {
	params := fn.Signature().Params()
	if params.Len() != 1 {
		return false
	}
	switch fn.Name() {
	case "Write", "WriteString":
		return IsText(params.At(0).Type())
	case "WriteByte", "WriteRune":
		return true
	}
	return false
}

// HashMethod returns the row of a method of a type that implements hash.Hash.
func HashMethod(name string) *Row {
	switch {
	case strings.HasPrefix(name, "Write"):
		return &writes
	case strings.HasPrefix(name, "Sum"):
		return &join
	case name == "Reset":
		return &Row{Op: Reset}
	}
	return nil
}

// WriterTrait returns Hasher or Buffer for the types that have that trait.
func WriterTrait(t types.Type) Trait {
	switch {
	case IsNamed(t, "bytes", "Buffer"), IsNamed(t, "strings", "Builder"), IsNamed(t, "hash/maphash", "Hash"):
		return Buffer
	case HasMethod(t, "BlockSize") && HasMethod(t, "Sum") && HasMethod(t, "Write"), IsNamed(t, "crypto/sha3", "SHAKE"):
		return Hasher
	}
	return NoTrait
}

// Method returns the exported method of t or *t with the given name, or nil.
func Method(t types.Type, name string) *types.Func {
	obj, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	fn, _ := obj.(*types.Func)
	return fn
}

// HasMethod reports whether t or *t has the exported method.
func HasMethod(t types.Type, name string) bool { return Method(t, name) != nil }

// HasInfo reports whether t is a basic type with one of the given properties.
func HasInfo(t types.Type, info types.BasicInfo) bool {
	if t == nil {
		return false
	}
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

// IsText reports whether t is a string, or a slice or an array of bytes.
func IsText(t types.Type) bool {
	var elem types.Type
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Info()&types.IsString != 0
	case *types.Slice:
		elem = t.Elem()
	case *types.Array:
		elem = t.Elem()
	default:
		return false
	}
	basic, ok := types.Unalias(elem).(*types.Basic)
	return ok && basic.Kind() == types.Byte
}

// IsSearch reports whether a predicate looks for a part or a pattern, of which
// one text or list may have many.
func IsSearch(fn *types.Func) bool {
	if fn.Pkg() == nil {
		return false
	}
	switch fn.Pkg().Path() {
	case "strings", "bytes", "slices", "regexp", "path", "path/filepath":
		return true
	}
	return false
}

// Pattern returns the operand of a search that is looked for in a text, or -1.
func Pattern(fn *types.Func) int {
	switch name := fn.Name(); {
	case !IsSearch(fn) || fn.Pkg().Path() == "slices":
		return -1
	case strings.HasPrefix(name, "Match"):
		return 0
	case name == "HasPrefix" || name == "HasSuffix" || name == "Contains":
		return 1
	}
	return -1
}

// MakesError reports whether a function looks like fmt.Errorf.
func MakesError(fn *types.Func) bool {
	sig, name := fn.Signature(), strings.ToLower(fn.Name())
	return sig.Variadic() && sig.Results().Len() == 1 && sig.Results().At(0).Type() == types.Universe.Lookup("error").Type() &&
		strings.HasSuffix(name, "f") && (strings.HasPrefix(name, "new") || strings.HasPrefix(name, "wrap") || strings.Contains(name, "err"))
}

// FuncOrLogger returns the row of a function, or else the one that its name suggests, or nil.
// It leaves out the rows of frameworks, which do not say all that a call does: a client
// writes the server's answer into its operand, and a workflow's timer lets other code run.
func FuncOrLogger(fn *types.Func) *Row {
	if isOfFramework(fn) {
		return ByName(fn)
	}
	return cmp.Or(Func(fn), ByName(fn))
}

func isOfFramework(fn *types.Func) bool {
	if fn.Pkg() == nil {
		return false
	}
	path := canonicalPath(fn.Pkg().Path())
	return kubernetesMethod(fn) != nil || slices.ContainsFunc(ecosystems, func(t Table) bool {
		return strings.Contains(t.Paths, path) && slices.Contains(strings.Fields(t.Paths), path)
	})
}
