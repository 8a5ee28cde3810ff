package code

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"testing"
)

const sample = `package p

type list[T any] struct{ items []T }

// Each is a declaration whose type, from the func keyword on, spans its receiver and its name.
func (l *list[T]) Each(f func(T) bool, x int) (n int) {
outer:
	for _, item := range l.items {
		switch x := any((item)).(type) {
		case int:
			n += x
		default:
			;
			continue outer
		}
		func(x int) { n, l.items = x, nil }(x)
	}
	return
}
`

func TestSearchesAgreeWithTheIndex(t *testing.T) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", sample, 0)
	if err != nil {
		t.Fatal(err)
	}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	if _, err := new(types.Config).Check("p", fset, []*ast.File{file}, info); err != nil {
		t.Fatal(err)
	}
	fresh := func() *Decl { return &Decl{Info: info, Node: file.Decls[1]} }
	indexed := fresh()
	indexed.index()
	for n := range ast.Preorder(file) {
		if got, want := fresh().Parent(n), indexed.Parent(n); got != want {
			t.Errorf("%s: the parent of the %T is a %T, want a %T", fset.Position(n.Pos()), n, got, want)
		}
	}
	for name, obj := range info.Uses {
		if v, ok := obj.(*types.Var); ok {
			if got, want := fresh().Mentions(v), indexed.Mentions(v); !slices.Equal(got, want) {
				t.Errorf("%s: %s has %d mentions, want %d", fset.Position(name.Pos()), name, len(got), len(want))
			}
		}
	}
}
