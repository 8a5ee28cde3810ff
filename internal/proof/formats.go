package proof

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/proof/code"
	"github.com/detvet/detvet/internal/syntax"
)

// useOperands does what a callee does with one of its operands. A constant format says how each is printed.
func (s *scan) useOperands(c site, u use) {
	operands := c.given(u.Operand)
	if u.Format != model.Printf {
		for _, o := range operands {
			s.use(o, u, c.at)
		}
		return
	}
	var format ast.Expr
	if 0 < u.Operand && u.Operand <= len(c.operands) {
		format = c.operands[u.Operand-1].e
	}
	if value := s.info.Types[format].Value; value != nil && value.Kind() == constant.String {
		s.printsBy(constant.StringVal(value), operands, c.at)
		return
	}
	for _, o := range operands {
		switch {
		case o.isSpread && s.isOwnFormat(format, o):
			s.use(o, u, c.at)
		case syntax.Is[*types.Pointer](o.t) || types.IsInterface(o.t) && !syntax.IsError(o.t):
			s.address(o, c.at, " is printed by a format that is not known, so perhaps as an address")
		default:
			s.use(o, use{Kind: encodes, Format: model.Fmt}, c.at)
		}
	}
}

// isOwnFormat reports whether the unit is like Printf, and hands on its own format with its own arguments.
func (s *scan) isOwnFormat(format ast.Expr, args operand) bool {
	i := s.handed(args.e)
	return i > 0 && format != nil && slices.ContainsFunc(s.Mentions(operandsOf(s.unit.signature())[i-1]), func(name *ast.Ident) bool {
		return code.Contains(format, name)
	})
}

func (s *scan) printsBy(format string, operands []operand, at ast.Node) {
	for i, verb := range model.Verbs(format, len(operands)) {
		o := operands[i]
		isError := o.t != nil && model.HasMethod(o.t, "Error")
		if isError && strings.Contains(format, "%w") {
			s.convertAt(o, types.Universe.Lookup("error").Type(), at)
		}
		switch {
		case verb.Address && s.answersVerbP(at):
		case verb.Address || o.isSpread && strings.Contains(format, "%p"):
			s.address(o, at, " is printed as an address")
		case verb.Format == model.FmtOther && !isError && o.t != nil && !types.IsInterface(o.t): // such a verb passes over a String method
			s.use(o, use{Kind: encodes, Format: model.FmtNumber}, at)
		case !verb.Hidden:
			s.use(o, use{Kind: encodes, Format: verb.Format}, at)
		case !strings.Contains(format, "%T"):
			s.use(o, use{Kind: encodes, Format: model.Fmt}, at)
		}
	}
}

// answersVerbP reports whether a node is in the case 'p' of a Format method. Only a caller's %p leads there, and that is the hazard.
func (s *scan) answersVerbP(n ast.Node) bool {
	for outer := range s.Around(n) {
		if clause, ok := outer.(*ast.CaseClause); ok {
			return s.unit.signature() != nil && s.unit.obj.Name() == "Format" && len(clause.List) == 1 && s.isConstant(clause.List[0], strconv.Itoa('p'))
		}
	}
	return false
}
