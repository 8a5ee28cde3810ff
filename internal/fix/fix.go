package fix

import (
	"github.com/detvet/detvet/internal/flow"
	"golang.org/x/tools/go/analysis"
)

type Fix struct {
	Advice string
	Edits  []analysis.TextEdit
}

func Order(*analysis.Pass, flow.Leak, flow.Flow) *Fix { return nil }

var Ties, Arrival, Zone = Order, Order, Order
