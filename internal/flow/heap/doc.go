// Package heap holds what the engine knows about the values of one function.
//
// A [Value] has [Marks], fields, and pointers to cells. A [Loc] names a cell or a
// part of one, and a [Memory] gives the content of all cells on one path. Values and
// marks never change, so a path is forked at no cost. Start with states.go.
//
// The package decides nothing about orders, but for its bounds. Where one of those
// drops a mark, it records a [Trail] that ends there.
package heap
