// Package proof checks that a function marked //detvet:deterministic is so.
//
// The engine in package flow looks for leaks, and is quiet where it cannot tell. This package
// does the opposite: code passes only if one of the rules below covers it. It shares no
// guesses and no bounds with the engine, so these rules are all that a user has to trust.
//
// # Hazards
//
// Each function is scanned once. A hazard is a place where something other than arguments and
// state may get in. A marked function fails for each hazard in all that it can reach.
//
//	H1  A library function has a conduct in package model, which names what it depends on.
//	    A function of the standard library that has none is a hazard.
//	H2  An order that no rule of the next two sections covers is a hazard.
//	H3  So are a goroutine that no rule of goroutines.go covers, a select, and a receive from a shared channel.
//	H4  So is printing what may be an address.
//	H5  A package-level variable has the hazards of its initializer, and of what init does to it.
//	H6  A value that only goes to a log or a metric is no hazard. Nor is a local time whose zone is never read.
//
// # Calls through values
//
// No target is guessed. Code is charged to the function that makes a value of it:
//
//	C1  A function has the hazards of its literals, of the functions that it names,
//	    and of the methods of a type that it converts to an interface.
//	C2  So a call through a value is covered, unless the value may have come from outside. It may if the marked
//	    function's inputs, a variable that others can set, or a type assertion can hold code of that type.
//	C3  A parameter of a marked function is checked where the function is called.
//	C4  A marked method of an interface is checked in its implementations.
//
// # Rounds
//
// A loop in no fixed order is harmless if its rounds can change places:
//
//	R1  Each place that outlives a round is changed in one way that commutes, such as n += v or out[k] = v.
//	R2  No round reads such a place in any other way, by any alias.
//	R3  All early exits are the same, whichever round takes them, and leave no partial result in sight.
//	R4  Or else only one round does anything, or all rounds are alike.
//	R5  If a round may panic, no function above it recovers.
//
// # Shuffled lists
//
// A round may append to a list. That list is then followed along every path:
//
//	L1  It may be counted, searched, copied, logged, or ranged over by a harmless loop.
//	L2  A sort cures it, if package total proves that tied elements are the same.
//	L3  It may be returned by a function that is not marked. The caller then follows it.
package proof
