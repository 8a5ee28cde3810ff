package idiom

import (
	"go/ast"
	"go/types"
)

// This file finds lists that grow side by side, so that a test of one's length holds for all.

// appendedTo returns x for the statement x = append(x, one element), or nil.
func appendedTo(s ast.Stmt) *ast.Ident {
	assign, ok := s.(*ast.AssignStmt)
	if !ok {
		return nil
	}
	call, ok := assign.Rhs[0].(*ast.CallExpr)
	name, _ := assign.Lhs[0].(*ast.Ident)
	if !ok || len(call.Args) != 2 || call.Ellipsis.IsValid() || addedTo(assign) != assign.Lhs[0] {
		return nil
	}
	return name
}

func (s *shape) noteGrowth(info *types.Info, block *ast.BlockStmt) {
	for _, stmt := range block.List {
		list := info.Uses[appendedTo(stmt)]
		if _, again := s.grownIn[list]; again {
			s.grownIn[list] = nil
		} else if list != nil {
			s.grownIn[list] = block
		}
	}
}

// ParallelTo returns the lists that grow only in the statements next to the one that appends to a list:
//
//	names = append(names, name)
//	sizes = append(sizes, size)
func (s *shape) ParallelTo(info *types.Info, list types.Object) (others []ast.Expr) {
	block := s.grownIn[list]
	if block == nil {
		return nil
	}
	found := false
	for _, stmt := range block.List {
		switch name := appendedTo(stmt); {
		case name == nil && found:
			return others
		case name == nil: // it may leave the block
			others = nil
		case info.Uses[name] == list:
			found = true
		case s.grownIn[info.Uses[name]] == block && info.Uses[name].Parent() == list.Parent() && len(others) < maxNames:
			others = append(others, name)
		}
	}
	return others
}
