// Package summary says what a function does to its inputs, and encodes that for
// the packages which import it. Package interp makes summaries, and replays them.
package summary
