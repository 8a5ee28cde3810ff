package lib

import (
	"maps"
	"slices"
)

// A Job is set up by options.
type Job struct {
	Args  []string
	Notes []string
}

type Option func(*Job)

func WithArgs(args ...string) Option { return func(j *Job) { j.Args = append(j.Args, args...) } }

func WithNotes(notes ...string) Option { return func(j *Job) { j.Notes = notes } }

func NewJob(options ...Option) *Job {
	j := new(Job)
	for _, apply := range options {
		apply(j)
	}
	return j
}

// Heavier returns a comparator that leaves ties.
func Heavier(weights map[string]int) func(a, b string) int {
	return func(a, b string) int { return weights[b] - weights[a] }
}

// Directory and Index have one implementation each.
type (
	Directory interface{ Read(into *Job) }
	Index     interface{ Terms() []string }

	directory map[string]int
	index     map[string]int
)

func NewDirectory(m map[string]int) Directory { return directory(m) }

func NewIndex(m map[string]int) Index { return index(m) }

func (d directory) Read(into *Job) { into.Args = slices.Collect(maps.Keys(d)) }

func (x index) Terms() []string { return slices.Sorted(maps.Keys(x)) }
