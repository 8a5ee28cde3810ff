package heap

import (
	"go/ast"

	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/keypath"
	"github.com/detvet/detvet/internal/leak"
)

// A Guard is a condition that holds on a path.
type Guard struct {
	Kind      GuardKind
	Loop      *Loop
	Node      ast.Node
	Part      keypath.Path    // unseenEntry: what is looked up; oneEntry, likelyOneEntry: what equals a value that is no constant
	Absent    bool            // unseenEntry: it is known not to have been seen
	Fallback  bool            // errorSet: the path goes on after err == nil has failed
	TiesBest  bool            // unseenEntry: v == most, after v > most
	Overlaps  bool            // unseenEntry: an earlier entry that only covers this one counts too
	IsRival   bool            // onEntry: it passes entries of two names
	IsList    bool            // small, inOrder: it is a slice
	Aliases   bool            // likelyOneEntry: case "url", "urls"
	Marks     Marks           // onEntry, foundByKey
	Cells     []*Loc          // small, inOrder: the list; foundByKey: the inner loop's variables
	Verbosity guess.Verbosity // verbose
	Guess     leak.Doubt      // oneEntry: why it is only likely
	Tick      int32

	Next  *Guard
	Depth int
}

type GuardKind uint8

const (
	OnEntry        GuardKind = iota // any test of the entry
	OneEntry                        // k == x: at most one round gets here
	LikelyOneEntry                  // v.Name == x
	FoundByKey                      // groups[i].Name == k: the key has selected i
	PrefixEntry                     // HasPrefix(path, k)
	UnseenEntry                     // !seen[x]
	BetterEntry                     // count > most
	WithinLimit                     // len(out) < n
	Merging                         // a[i] < b[j]: a merge of sorted lists
	Small                           // len(m) <= 1
	InOrder                         // slices.IsSorted(s)
	Verbose                         // if debug: what is printed here is a log
	ErrorSet                        // err != nil
)

func commonGuards(a, b *Guard) *Guard {
	for a != b {
		if a == nil || b == nil {
			return nil
		}
		if a.Depth < b.Depth {
			a, b = b, a
		}
		a = a.Next
	}
	return a
}
