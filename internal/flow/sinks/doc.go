// Package sinks follows data out of a function: into hashes, encoders, writers and
// logs. A known order that gets there is judged. A symbol for an input becomes an
// effect in the summary, so that a caller's order is judged in its place.
package sinks
