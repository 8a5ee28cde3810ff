package heap

import (
	"errors"
	"go/ast"
)

// Bounds on one function. Past either, the function gets no findings, and a
// call of it counts as one that cannot be resolved.
const (
	MaxWork  = 1 << 21 // syntax nodes interpreted, and values and cells visited
	maxCells = 1 << 15 // variables and objects written
)

var ErrBound = errors.New("bound reached")

// A Heap holds the objects of one function, and the memory of the path that is being interpreted.
type Heap struct {
	Mem         *Memory
	Cells       []*Loc // by slot
	Tick        int32  // counts cells and loops, to tell which is older
	walks       int32
	Work        int
	HasOrder    bool     // some value has a concrete source
	StatementAt ast.Node // the statement that was begun last

	Tracing bool // all that becomes of each order is recorded
	Ends    []Trail
}

func (h *Heap) Spend(n int) {
	if h.Work += n; h.Work > MaxWork {
		panic(ErrBound)
	}
}
