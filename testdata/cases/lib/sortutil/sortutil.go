// Package sortutil sorts through an interface, which hides the sort.
package sortutil

import "sort"

var engines = []func(sort.Interface){sort.Sort}

// Strings sorts with no ties.
func Strings(list []string) { engines[0](struct{ sort.Interface }{sort.StringSlice(list)}) }

// Keys sorts by means of its own.
func Keys(list []string) {
	for range list {
		for i := 1; i < len(list); i++ {
			list[i-1], list[i] = min(list[i-1], list[i]), max(list[i-1], list[i])
		}
	}
}

// ByLength leaves ties.
func ByLength(list []string) {
	sort.Slice(list, func(i, j int) bool { return len(list[i]) < len(list[j]) })
}
