package mapiter

import (
	"maps"
	"slices"
	"strings"

	"example.com/cases/in"
)

func unsortedNames() []string { return slices.Collect(maps.Keys(in.Counts())) }

func namesUnlessDone(done func() bool) []string {
	names := unsortedNames()
	if done() {
		return nil
	}
	slices.Sort(names)
	return names
}

func CleanEarlyReturnOfNothing() string {
	return strings.Join(namesUnlessDone(func() bool { return false }), " ")
}

type crew struct{ names []string }

func crewIfWanted(wanted func() bool) (*crew, bool) {
	names := unsortedNames()
	if wanted() {
		slices.Sort(names)
		return &crew{names}, true
	}
	return nil, false
}

func CleanLateReturnOfNothing() string {
	r, _ := crewIfWanted(func() bool { return true })
	return strings.Join(r.names, " ")
}

func crewInAHurry(hurry func() bool) *crew {
	names := unsortedNames()
	if hurry() {
		return &crew{names}
	}
	slices.Sort(names)
	return &crew{names}
}

func LeakyEarlyReturnOfTheList() string {
	return strings.Join(crewInAHurry(func() bool { return true }).names, " ") // want `reaches the text`
}

func CleanAlreadySorted() string {
	names := unsortedNames()
	if slices.IsSorted(names) {
		return strings.Join(names, " ")
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func LeakyNotSorted() string {
	names := unsortedNames() // want `reaches the text`
	if !slices.IsSorted(names) {
		return strings.Join(names, " ")
	}
	return ""
}

func labelList(_, own map[string]int) (list []string) {
	for name := range own {
		list = append(list, name)
	}
	return list
}

func CleanArgumentOfOneEntry() string {
	return strings.Join(labelList(in.Counts(), map[string]int{"app": 1}), " ")
}

func LeakyOtherArgumentOfOneEntry() string {
	return strings.Join(labelList(map[string]int{"app": 1}, in.Counts()), " ") // want `reaches the text`
}

func sortedCopy(list []string) []string {
	if len(list) < 2 {
		return list
	}
	return slices.Sorted(slices.Values(list))
}

func sortedCopyOrNil(list []string) []string {
	if list == nil {
		return list
	}
	return slices.Sorted(slices.Values(list))
}

func sortedCopyOfLength(list []string) crew {
	n := len(list)
	if n == 0 {
		return crew{list}
	}
	out := make([]string, n)
	copy(out, list)
	slices.Sort(out)
	return crew{out}
}

func sortedCopyIfLong(list []string) []string {
	if len(list) < 100 {
		return list
	}
	return slices.Sorted(slices.Values(list))
}

func CleanTinyListReturnedAsItIs() in.Result {
	return in.Hash(slices.Concat(sortedCopy(unsortedNames()), sortedCopyOrNil(unsortedNames()), sortedCopyOfLength(unsortedNames()).names)...)
}

func LeakyShortListReturnedAsItIs() in.Result {
	return in.Hash(sortedCopyIfLong(unsortedNames())...) // want `reaches the hash`
}

func LeakyOriginalOfASortedCopy() in.Result {
	names := unsortedNames() // want `reaches the hash`
	sortedCopy(names)
	return in.Hash(names...)
}

func (c *crew) inOrder() []string {
	if len(c.names) < 2 {
		return c.names
	}
	return slices.Sorted(slices.Values(c.names))
}

func CleanTinyFieldReturnedAsItIs() in.Result { return in.Hash((&crew{unsortedNames()}).inOrder()...) }

func ensureSorted(list []string) []string {
	if !slices.IsSortedFunc(list, strings.Compare) {
		list = slices.Sorted(slices.Values(list))
	}
	return list
}

func CleanSortedUnlessItIs() in.Result { return in.Hash(ensureSorted(unsortedNames())...) }
