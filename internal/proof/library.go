package proof

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/proof/total"
)

// library deals with the library functions in which an order or a goroutine starts.
func (s *scan) library(c site, conduct *model.Conduct) {
	row := model.Func(c.fn)
	call, _ := c.at.(*ast.CallExpr)
	if !c.isCall {
		call = nil
	}
	switch {
	case conduct.Does == model.Spawns && call != nil:
		s.spawn(call, c.operands[conduct.With].e, nil)
	case conduct.Does == model.Spawns:
		s.hazard(model.ByTiming, c.at, s.nameOf(c.fn)+" starts goroutines")
	case conduct.Unsure, takesMessage(c):
		s.encoder(c)
	case model.Name(c.fn) == "Parse" && c.fn.Pkg().Path() == "time" && call != nil:
		if layout := s.info.Types[call.Args[0]].Value; layout != nil && strings.Contains(constant.StringVal(layout), "MST") {
			s.hazard(model.ByZone, call, "time.Parse looks a zone's abbreviation up in the machine's time zone")
		}
	case row != nil && (row.Op == model.Sort || row.Op == model.Sorted || row.Op == model.SortByLess):
		s.found.sorts = true
	case givesOrder(row) && conduct.Depends == model.NoInfluence:
		s.order(c.at, "the order of "+s.nameOf(c.fn), func() *obstacle {
			switch {
			case row.Op == model.Each && call != nil:
				return s.callbackLoop(call, c.operands[row.With].e)
			case row.With != 0:
				return &obstacle{c.at, "it is left in an argument"}
			case row.Op == model.Keys || row.Op == model.Entries:
				return s.followResult(c, &shuffled{IDs: []total.Key{total.Whole}})
			}
			return s.followResult(c, &shuffled{})
		})
	}
}

// takesMessage reports whether a library function encodes a protocol buffer.
func takesMessage(c site) bool {
	name := strings.TrimPrefix(c.fn.Name(), "Must")
	return strings.HasPrefix(name, "Marshal") && !strings.Contains(name, "JSON") && c.sig.Params().Len() > 0 && isMessage(c.sig.Params().At(0).Type())
}

// isOverruled reports whether a call gives a local time whose zone is never read (H6), or a writer whose random boundary is replaced at once.
func (s *scan) isOverruled(conduct *model.Conduct, at ast.Node) bool {
	call, ok := at.(*ast.CallExpr)
	if !ok || !s.isLibrary(call, "mime/multipart", "NewWriter") {
		return ok && conduct.Depends == model.ByZone && s.isZoneUnread(call, map[*types.Var]bool{})
	}
	places := s.placesOf(s.Up(call))
	_, after := s.Siblings(s.Parent(call))
	if len(places) != 1 || len(after) == 0 || s.Var(places[0]) == nil || len(s.Mentions(s.Var(places[0]))) == 0 {
		return false
	}
	method, ok := s.Parent(s.Mentions(s.Var(places[0]))[0]).(*ast.SelectorExpr)
	return ok && method.Sel.Name == "SetBoundary" && s.Parent(s.Parent(method)) == after[0]
}

var (
	readsInstant = []string{"UTC", "In", "Unix", "UnixMilli", "UnixMicro", "UnixNano", "Sub", "Before", "After", "Equal", "Compare", "IsZero", "Nanosecond"}
	keepsZone    = []string{"Add", "Truncate", "Round"}
)

func (s *scan) isZoneUnread(e ast.Expr, seen map[*types.Var]bool) bool {
	e, parent := s.Up(e)
	switch parent := parent.(type) {
	case *ast.SelectorExpr:
		call, ok := s.Parent(parent).(*ast.CallExpr)
		return ok && call.Fun == parent && (slices.Contains(readsInstant, parent.Sel.Name) || slices.Contains(keepsZone, parent.Sel.Name) && s.isZoneUnread(call, seen))
	case *ast.CallExpr:
		if c, _ := s.siteOf(parent); c.fn != nil && c.fn.Pkg() != nil && c.fn.Pkg().Path() == "time" && slices.Contains(readsInstant, c.fn.Name()) {
			return true
		}
	case *ast.AssignStmt, *ast.ValueSpec:
		if places := s.placesOf(e, parent); len(places) == 1 && s.allReads(places[0], seen, func(read ast.Expr) bool { return s.isZoneUnread(read, seen) }) {
			return true
		}
	}
	return s.isOnlyLogged(e)
}
