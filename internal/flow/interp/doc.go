// Package interp interprets the statements, expressions and calls of one function.
// It moves values about as Go does, and leaves what that means for an order to
// packages order and sinks.
//
//	stmt.go, branches.go, for.go          statements
//	rounds.go, fixpoint.go                the passes of a loop
//	expr.go, place.go, conditions.go      expressions
//	calls.go, closures.go, goroutines.go  calls
//	library.go, declared.go               calls that a row or a directive describes
//	summarize.go, export.go               making a summary
//	apply.go, translate.go                replaying one
package interp
