package leak

import (
	"go/types"

	"github.com/detvet/detvet/internal/comparator"
	"github.com/detvet/detvet/internal/keypath"
)

// A TieKind says what leaves ties.
type TieKind uint8

// The kinds of tie.
const (
	SortTie    TieKind = iota
	ExtremeTie         // slices.MinFunc or MaxFunc
	HeapTie
	BestSoFar // a loop; the Site is its test
)

// A Tie is an ordering that leaves ties.
type Tie struct {
	Site
	Kind     TieKind
	Stable   bool
	Ordering comparator.Ordering
	By       string     // names the keys
	Elem     types.Type // set if the ordering is in this package

	Keys []keypath.Path // the parts of an entry that tied elements agree on
}
