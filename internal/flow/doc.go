// Package flow is detvet's engine. It follows values that differ from run to run,
// from their sources to the sinks where that does harm.
//
// # Marks
//
// The engine interprets the typed syntax of each function once, over values that
// hold no data. They hold marks, which say where an order came from and what it
// has become:
//
//	var keys []string
//	for k := range m {              // k is the loop's entry
//		keys = append(keys, k)      // keys grows by it, and ends shuffled
//	}
//	text := strings.Join(keys, ",") // text is varying
//	sha256.Sum256([]byte(text))     // a varying mark at a sink is a leak
//
// A shuffled value has the same members in each run, so a sort with no ties cures
// it. A varying value has other content, and nothing cures it. Memory forks at a
// branch and merges after it, and a sort changes a cell, so every alias sees it.
//
// # Loops
//
// One round stands for all. What matters is what a round stores in something that
// outlives it: an append grows a list, out[k] = v and total += v commute, and a
// plain assignment keeps the last entry. The conditions on the path, or guards,
// change that: under k == x, one round at most gets there. A round that leaves
// something for the next is interpreted again, until nothing new comes of it.
// Goroutines that a loop starts, and callbacks, are rounds too.
//
// # Calls
//
// A library function is a row in package model. Any other function has a summary,
// made by interpreting it with symbols for its inputs:
//
//	func digest(list []string) [32]byte // "the order of list reaches a hash"
//
// A caller replays the summary on its own values. A function value that is returned
// has a summary too, and a call of an input is left to the caller. Recursive functions are
// interpreted again until no further input reaches an output; a costly one runs
// only twice. The summaries of exported functions reach other packages as facts.
// Only those are computed for a dependency; the rest waits until an analyzer
// asks for findings. Where a host has no facts about the standard library, the
// summaries that are stored in package stdlib stand in.
//
// # Evidence
//
// Three rules hold everywhere:
//
//  1. A fact about Go or a library may remove a mark: a set has no order.
//  2. A guess never does. It adds a doubt from package guess, and the mark goes on.
//  3. A bound, or a call that cannot be resolved, records where the trail ends.
//
// So each source has one outcome. It is reported if it reaches a sink with no doubt,
// withheld if it does so with one, lost if a trail of it ends, and else harmless.
// Most ends are recorded only after [Trace].
//
// # Packages
//
// Each imports only those above it in this list.
//
//	heap     values, marks and memory
//	policy   the judge: whether a mark at a sink is a leak, and how far it has come
//	summary  what a function does to its inputs, and its encoding
//	stdlib   the stored summaries of the standard library
//	program  the functions of a package, and those that they call
//	idiom    recognisers over syntax
//	order    the rules for loops, conditions and sorts
//	sinks    what counts as output, and what is only a log
//	interp   statements, expressions and calls
//	flow     which functions to interpret, in what order, and the findings
//
// What the engine hands on is plain data, in package leak.
package flow
