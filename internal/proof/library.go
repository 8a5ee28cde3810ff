package proof

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/proof/code"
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
	case isNamedFunc(c.fn, "time", "Parse"):
		s.parsesTime(c.at, call)
	case isNamedFunc(c.fn, "errors", "As"):
		for _, o := range c.given(1) {
			s.asserted(nil, o.t, c.at)
		}
	case isNamedFunc(c.fn, "log", "New"), isNamedFunc(c.fn, "log/slog", "NewTextHandler"), isNamedFunc(c.fn, "log/slog", "NewJSONHandler"):
		if w := c.given(0)[0]; !model.IsNamed(w.t, "os", "File") && !s.isGlobalOf(w.e, "io") {
			s.hazard(model.ByClock, c.at, "the log in "+w.name()+" may be read back, with the times and all else in it")
		}
	case c.fn.Pkg() != nil && c.fn.Pkg().Name() == "maps" && strings.HasSuffix(c.fn.Name(), "Func"):
		s.order(c.at, "the order of "+s.nameOf(c.fn), func() *obstacle { return s.predicateLoop(c) })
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

func isNamedFunc(fn *types.Func, path, name string) bool {
	return fn.Name() == name && fn.Pkg() != nil && fn.Pkg().Path() == path && fn.Signature().Recv() == nil
}

// isGlobalOf reports whether e is a variable of a package, as io.Discard is.
func (s *scan) isGlobalOf(e ast.Expr, path string) bool {
	return code.IsGlobal(s.Var(e)) && s.Var(e).Pkg().Path() == path
}

// parsesTime judges time.Parse, whose call may be nil. It looks an abbreviation up in the
// machine's zone, and gives a time in that zone if the offset happens to be the same.
func (s *scan) parsesTime(at ast.Node, call *ast.CallExpr) {
	layout := "MST"
	if call != nil && s.info.Types[call.Args[0]].Value != nil {
		layout = constant.StringVal(s.info.Types[call.Args[0]].Value)
	}
	if strings.Contains(layout, "MST") || strings.Contains(layout, "07") && !s.isZoneUnread(call, map[*types.Var]bool{}) {
		s.hazard(model.ByZone, at, "time.Parse may use the machine's time zone, which time.ParseInLocation does not")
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
		if places := s.placesOf(e, parent); len(places) > 0 && s.allReads(places[0], seen, func(read ast.Expr) bool { return s.isZoneUnread(read, seen) }) {
			return true
		}
	}
	return s.isOnlyLogged(e)
}
