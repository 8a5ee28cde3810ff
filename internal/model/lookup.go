package model

import (
	"go/types"
	"strings"
	"sync"
)

type packageRows[R any] struct {
	exact    map[string]*R
	methods  map[string]*R  // of any type
	prefixes []prefixRow[R] // in table order; the first match wins
}

type prefixRow[R any] struct {
	prefix string
	row    *R
}

// An index finds the rows of a package by its path. Those are put in maps when they are first asked for.
type index[R any] map[string]func() *packageRows[R]

var rows = sync.OnceValue(func() index[Row] { return newIndex(Tables()) })

func newIndex[R any](tables []table[R]) index[R] {
	x := index[R]{}
	for _, t := range tables {
		rows := sync.OnceValue(t.byName)
		for path := range strings.FieldsSeq(t.Paths) {
			x[path] = rows
		}
	}
	return x
}

func (t table[R]) byName() *packageRows[R] {
	rows := &packageRows[R]{exact: map[string]*R{}, methods: map[string]*R{}}
	for i := range t.Groups {
		row := &t.Groups[i].Row
		for name := range strings.FieldsSeq(t.Groups[i].Names) {
			if prefix, ok := strings.CutSuffix(name, "*"); ok {
				rows.prefixes = append(rows.prefixes, prefixRow[R]{prefix, row})
			} else if method, ok := strings.CutPrefix(name, "*."); ok {
				rows.methods[method] = row
			} else {
				rows.exact[name] = row
			}
		}
	}
	return rows
}

// Lookup returns the row of a name in a package, or nil. A pattern without a
// dot, other than "*" itself, matches no method.
func Lookup(pkg *types.Package, name string) *Row { return rows().lookup(pkg, name) }

func (x index[R]) lookup(pkg *types.Package, name string) *R {
	if pkg == nil {
		return nil
	}
	table := x[canonicalPath(pkg.Path())]
	if table == nil {
		return nil
	}
	rows := table()
	if row := rows.exact[name]; row != nil {
		return row
	}
	_, method, isMethod := strings.Cut(name, ".")
	if row := rows.methods[method]; row != nil {
		return row
	}
	for _, p := range rows.prefixes {
		if strings.HasPrefix(name, p.prefix) && (p.prefix == "" || isMethod == strings.Contains(p.prefix, ".")) {
			return p.row
		}
	}
	return nil
}

// Func returns the row of a function or method, or nil.
func Func(fn *types.Func) *Row {
	if fn.Exported() {
		if row := Lookup(fn.Pkg(), Name(fn)); row != nil && row.fits(fn) {
			return row
		}
	}
	switch recv := fn.Signature().Recv(); {
	case recv == nil || !types.IsInterface(recv.Type()):
		return nil
	case isWrite(fn):
		return &writes
	}
	return kubernetesMethod(fn)
}

// fits reports whether a row can be that of fn. A pattern may match a method that has
// another purpose, or an old version that has other parameters.
func (r *Row) fits(fn *types.Func) bool {
	params := fn.Signature().Params()
	return r.To != RedisKey || params.Len() > 1 && IsNamed(params.At(0).Type(), "context", "Context") && IsText(params.At(1).Type())
}

// ReplyOf returns the row of a type that a framework asks for, or of a slice of those, or nil.
func ReplyOf(t types.Type) *Row {
	if list, ok := t.Underlying().(*types.Slice); ok {
		t = list.Elem()
	}
	if named := Named(t); named != nil {
		if row := Lookup(named.Obj().Pkg(), named.Obj().Name()); row != nil && row.Op == Reply {
			return row
		}
	}
	return nil
}

// TraitOf returns the trait of a package-level variable or an option field.
func TraitOf(pkg *types.Package, name string) Trait {
	if row := Lookup(pkg, name); row != nil && row.Op == Option {
		return row.Trait
	}
	return NoTrait
}

// Name returns "Func" or "Type.Method".
func Name(fn *types.Func) string {
	if recv := fn.Signature().Recv(); recv != nil {
		if named := Named(recv.Type()); named != nil {
			return named.Obj().Name() + "." + fn.Name()
		}
	}
	return fn.Name()
}

// Named returns the named type that t is or points to, or nil.
func Named(t types.Type) *types.Named {
	if p, ok := types.Unalias(t).(*types.Pointer); ok {
		t = p.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}

// IsNamed reports whether t is, or points to, the type path.name.
func IsNamed(t types.Type, path, name string) bool {
	named := Named(t)
	return named != nil && named.Obj().Name() == name && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == path
}

// canonicalPath drops a vendor prefix and a module's major version.
func canonicalPath(path string) string {
	if i := strings.LastIndex(path, "vendor/"); i == 0 || i > 0 && path[i-1] == '/' {
		path = path[i+len("vendor/"):]
	}
	if host, _, _ := strings.Cut(path, "/"); !strings.Contains(host, ".") {
		return path // in the standard library, v2 is another package
	}
	if !strings.Contains(path, "/v") && !strings.Contains(path, ".v") {
		return path
	}
	if known, ok := canonicalPaths.Load(path); ok {
		return known.(string)
	}
	var kept []string
	for element := range strings.SplitSeq(path, "/") {
		if name, version, ok := strings.Cut(element, "."); ok && isMajor(version) {
			element = name // gopkg.in/yaml.v3
		}
		if !isMajor(element) {
			kept = append(kept, element)
		}
	}
	canonical := strings.Join(kept, "/")
	canonicalPaths.Store(path, canonical)
	return canonical
}

// canonicalPaths spares the packages of Kubernetes, most of which have a version in their path, an allocation for each call.
var canonicalPaths sync.Map

func isMajor(s string) bool {
	return len(s) > 1 && s[0] == 'v' && strings.Trim(s[1:], "0123456789") == ""
}
