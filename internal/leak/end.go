package leak

// An EndKind says why the engine follows an order no further.
type EndKind uint8

// The kinds of end. Those that say more come first. All but the last three lose the order.
const (
	Unresolved    EndKind = iota // it goes to code that the engine cannot read
	AtBound                      // the code is too large or too deep
	Escaped                      // it is handed to callers that the engine does not see
	Shared                       // it is left in memory that other code can reach
	InError                      // it decides which error there is, or what that says
	StopsEarly                   // the loop may stop before it has dealt with every entry
	EarlierRounds                // what a round does depends on the rounds before it
	ChangesMap                   // a round changes another entry of the map
	Paired                       // its elements are paired with those of another list, by their positions
	Varies                       // it has turned into content, which may steer the program
	Faded                        // it has been followed through as many calls as its kind is
	Unread                       // the engine has not interpreted the code
	Sorted                       // a sort with no ties has cured it
	OneEntry                     // the map has one entry at most
	Unused                       // nothing that outlives the loop depends on it
)

// IsLoss reports whether the order may still do harm.
func (k EndKind) IsLoss() bool { return k < Sorted }

// An End is a place where one of an order's ways ends, short of a sink.
type End struct {
	Site
	Kind EndKind
}
