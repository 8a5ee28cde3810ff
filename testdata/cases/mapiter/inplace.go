package mapiter

import (
	"fmt"
	"slices"
	"strings"

	"example.com/cases/in"
)

type stepNode struct {
	name   string
	hooked bool
}

func withoutHooks(nodes []stepNode) []stepNode {
	n := 0
	for i := range nodes {
		if !nodes[i].hooked {
			nodes[n] = nodes[i]
			n++
		}
	}
	return nodes[:n]
}

func CleanFilteredInPlaceAndSorted() in.Result {
	var nodes []stepNode
	for name := range in.Counts() {
		nodes = append(nodes, stepNode{name: name})
	}
	nodes = withoutHooks(nodes)
	slices.SortFunc(nodes, func(a, b stepNode) int { return strings.Compare(a.name, b.name) })
	return in.Hash(fmt.Sprint(nodes))
}

func LeakyFilteredInPlace() in.Result {
	var nodes []stepNode
	for name := range in.Counts() { // want `reaches the hash`
		nodes = append(nodes, stepNode{name: name})
	}
	return in.Hash(fmt.Sprint(withoutHooks(nodes)))
}
