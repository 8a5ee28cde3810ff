// Package order holds the rules for what becomes of an order. The interpreter
// calls them, and they need from it only an [Evaluator].
//
//	What a round does                          The rule is in
//	assigns to something that outlives it      store.go
//	appends, perhaps up to a limit or if new   growth.go, sequence.go
//	adds up, or joins                          folds.go
//	keeps the best so far                      ranking.go, prefixes.go
//	keeps one entry, which may be no choice    picks.go, matches.go, checks.go
//	tests something                            conditions.go, guards.go
//	ends, and its marks are settled            loops.go
//
//	What a function does
//	sorts, which may leave ties                sorts.go, ties.go, groups.go
//	sorts on some paths only                   somepaths.go
//	indexes or cuts a list                     sequence.go
//
// A rule that rests on a guess passes a [leak.Doubt] with a reason from package guess.
// The zero Doubt stands for a fact, and only that removes a mark.
package order
