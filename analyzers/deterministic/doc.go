// Package deterministic defines an Analyzer that proves marked functions to be
// deterministic.
//
// # Analyzer deterministic
//
// deterministic: report all that may keep a function marked //detvet:deterministic from being so
//
// The mark promises that the same arguments and state give the same results and
// effects. The function and all that it calls are checked, in any package, and
// whatever cannot be shown to be harmless is an error: map order, the clock,
// random numbers, the environment, the timing of goroutines, or a call whose
// target is not known.
//
//	//detvet:deterministic
//	func Apply(state *State, tx Tx) {
//		state.Updated = time.Now() // wrong
//	}
//
// Take what varies from the arguments:
//
//	state.Updated = tx.Time // right
//
// The mark may also stand on an interface's method, for its implementations,
// or on a package clause. The flag -deterministic.takes marks all functions
// that have a parameter of some type. //detvet:ignore REASON vouches for a
// place. Code with no marks gets no findings.
package deterministic
