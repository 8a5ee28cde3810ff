package proof

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/detvet/detvet/internal/directive"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
)

// A Hazard is a place where something other than arguments and state may get in.
type Hazard struct {
	Influence model.Influence `json:"i"`
	Text      string          `json:"t"` // what happens there
	Place     leak.Place      `json:"p"`
	Chain     []string        `json:"c,omitempty"` // the calls that lead there from Node
	Target    target          `json:"k,omitempty"` // of a call through a value, which counts only if outside code can be such a target

	Node ast.Node `json:"-"` // the place, or the call that leads to it

	obstacle *obstacle         // why the proof of an order has failed, if that was here
	ignore   *directive.Ignore // that vouches for it
}

// IsMethodCall reports whether the hazard is a call through an interface.
func (h *Hazard) IsMethodCall() bool { return strings.HasPrefix(string(h.Target), ".") }

// An origin tells one hazard from another, by whichever way they are reached.
type origin struct {
	place     leak.Place
	influence model.Influence
	target    target
}

func (h *Hazard) origin() origin { return origin{h.Place, h.Influence, h.Target} }

// maxChain bounds the calls that a hazard names. The last one stands for all further ones.
const maxChain = 8

// behind returns the hazard as the caller of a function sees it.
func (h *Hazard) behind(callee string, call ast.Node) *Hazard {
	chain := slices.Concat([]string{callee}, h.Chain)
	if len(chain) > maxChain {
		chain = slices.Replace(chain, maxChain-2, len(chain)-1, "…")
	}
	return &Hazard{Influence: h.Influence, Text: h.Text, Place: h.Place, Chain: chain, Target: h.Target, Node: call}
}

// An obstacle is the reason why an order is not proved harmless.
type obstacle struct {
	at  ast.Node
	why string
}

var verbs = [...]string{
	model.ByOrder:       "depends on map order",
	model.ByTiming:      "depends on the timing of goroutines",
	model.ByClock:       "reads the clock",
	model.ByChance:      "is random",
	model.ByEnvironment: "reads the environment",
	model.ByHost:        "depends on the host",
	model.ByProcess:     "depends on the process",
	model.ByZone:        "depends on the machine's time zone",
	model.ByAddress:     "gives an address",
	model.ByBuild:       "changes from build to build",
	model.ByUnknownCode: "runs code that detvet cannot read",
}

// brief returns the start of an expression.
func brief(e ast.Expr) string {
	const limit = 48
	text := types.ExprString(e)
	if utf8.RuneCountInString(text) > limit {
		return strings.TrimSpace(string([]rune(text)[:limit-1])) + "…"
	}
	return text
}
