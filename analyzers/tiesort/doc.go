// Package tiesort defines an Analyzer that finds orderings with ties.
//
// # Analyzer tiesort
//
// tiesort: report a sort that leaves ties and is then cut short or written out
//
// Entries that tie stay in the order in which they came. If that is map order,
// a cut keeps different ones on each run:
//
//	slices.SortFunc(entries, func(a, b Entry) int {
//		return cmp.Compare(b.Count, a.Count) // wrong
//	})
//	return entries[:10]
//
// Break the ties by something unique:
//
//	slices.SortFunc(entries, func(a, b Entry) int {
//		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Word, b.Word)) // right
//	})
//
// Or fill the list in the order of the map's keys, as the suggested fix does.
//
// The same goes for slices.MinFunc and MaxFunc, container/heap, and a loop that
// keeps the best entry so far. A stable sort does not help, since the order
// that it keeps is the map's.
package tiesort
