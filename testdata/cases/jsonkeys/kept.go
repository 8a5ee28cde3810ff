package jsonkeys

import (
	"maps"
	"slices"

	"example.com/cases/in"
)

type listener struct {
	Hosts []string `json:"hosts"`
	seen  []string
}

// Nothing here encodes a listener, or hands one to another package.
func (l *listener) provision(hosts map[string]int) {
	l.Hosts = slices.Collect(maps.Keys(hosts)) // want `reaches a field with a json tag \(`
}

func LeakyKeptInATaggedField() []string {
	var l listener
	l.provision(in.Counts())
	return l.Hosts
}

func (l *listener) gather(hosts map[string]int) { l.Hosts = slices.Collect(maps.Keys(hosts)) }

func CleanTaggedFieldIsSortedByACaller() []string {
	var l listener
	l.gather(in.Counts())
	slices.Sort(l.Hosts)
	return l.Hosts
}

func (l *listener) remember(hosts map[string]int) { l.seen = slices.Collect(maps.Keys(hosts)) }

func CleanKeptInAFieldWithNoTag() int {
	var l listener
	l.remember(in.Counts())
	return len(l.seen)
}

type (
	found struct {
		Names []string `json:"names"`
	}
	refused struct {
		Why string `json:"why"`
	}
)

func respond(names map[string]int) any {
	if len(names) == 0 {
		return &refused{"no names"}
	}
	return &found{slices.Collect(maps.Keys(names))} // want `reaches a field with a json tag \(`
}

func LeakyOneOfSeveralReplies() []string { return respond(in.Counts()).(*found).Names }
