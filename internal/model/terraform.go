package model

import (
	"go/ast"
	"go/constant"
	"go/types"
	"strings"
)

// A Schema holds what the schemas of a Terraform provider declare about the attributes of each name.
// A Go slice may stand for a list or for a set, and only the schema says which:
//
//	"zones":  {Type: schema.TypeList},
//	"groups": schema.SetAttribute{},
type Schema map[string]attributeKinds

type attributeKinds struct{ list, set bool }

// IsList reports whether the attributes of this name are lists, and none is a set.
func (s Schema) IsList(name string) bool { return s[name] == attributeKinds{list: true} }

// ReadSchema finds the attributes that some files declare.
func ReadSchema(files []*ast.File, info *types.Info) Schema {
	schema := Schema{}
	for _, file := range files {
		for n := range ast.Preorder(file) {
			pair, ok := n.(*ast.KeyValueExpr)
			if !ok {
				continue
			}
			if key := info.Types[pair.Key].Value; key != nil && key.Kind() == constant.String {
				name, kind := constant.StringVal(key), strings.TrimPrefix(kindOf(pair.Value, info), "Type")
				schema[name] = attributeKinds{schema[name].list || strings.HasPrefix(kind, "List"), schema[name].set || strings.HasPrefix(kind, "Set")}
			}
		}
	}
	return schema
}

// kindOf returns the word by which a literal declares an attribute, such as TypeList or SetNestedBlock, or "".
func kindOf(e ast.Expr, info *types.Info) string {
	if address, ok := e.(*ast.UnaryExpr); ok {
		e = address.X
	}
	lit, ok := e.(*ast.CompositeLit)
	if !ok {
		return ""
	}
	named := Named(info.TypeOf(lit))
	if named == nil || named.Obj().Pkg() == nil || !strings.HasPrefix(named.Obj().Pkg().Path(), "github.com/hashicorp/terraform-plugin-") {
		return ""
	}
	for _, elt := range lit.Elts {
		if pair, ok := elt.(*ast.KeyValueExpr); ok {
			if kind, ok := pair.Value.(*ast.SelectorExpr); ok && types.ExprString(pair.Key) == "Type" {
				return kind.Sel.Name
			}
		}
	}
	return named.Obj().Name()
}
