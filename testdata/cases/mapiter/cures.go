package mapiter

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"example.com/cases/in"
	"example.com/cases/lib"
)

func LeakySortedTooLate() in.Result {
	keys := lib.Keys(in.Counts()) // want `map order of m \(lib.go:\d+\) reaches the hash`
	defer sort.Strings(keys)
	return in.Hash(keys...)
}

func sortedOnReturn() (keys []string) {
	defer func() { sort.Strings(keys) }()
	return lib.Keys(in.Counts())
}

func CleanSortedByDefer() in.Result {
	return in.Hash(sortedOnReturn()...)
}

func LeakySortedCopy() in.Result {
	keys := lib.Keys(in.Counts()) // want `map order of m .* reaches the hash in sha256\.Sum256`
	sort.Strings(slices.Clone(keys))
	return in.Hash(keys...)
}

func CleanSortedAlias() in.Result {
	keys := lib.Keys(in.Counts())
	holder := struct{ list []string }{keys}
	sort.Strings(keys)
	return in.Hash(holder.list...)
}

func CleanSortedThroughPointer() in.Result {
	keys := lib.Keys(in.Counts())
	lib.Order(&keys)
	return in.Hash(keys...)
}

func listed(sorted bool) in.Result {
	keys := lib.Keys(in.Counts()) // want `map order of m .* reaches the hash in sha256\.Sum256`
	if sorted {
		sort.Strings(keys)
	}
	return in.Hash(keys...)
}

func LeakySortedByOption() in.Result {
	return listed(false)
}

func CleanSortedIfNeeded() in.Result {
	keys := lib.Keys(in.Counts())
	if !sort.StringsAreSorted(keys) {
		sort.Strings(keys)
	}
	return in.Hash(keys...)
}

func CleanSortedByHand() in.Result {
	keys := lib.Keys(in.Counts())
	for i := range keys {
		for j := i; j > 0 && keys[j] < keys[j-1]; j-- {
			keys[j], keys[j-1] = keys[j-1], keys[j]
		}
	}
	return in.Hash(keys...)
}

func CleanInsertedInOrder() in.Result {
	var keys []string
	for k := range in.Counts() {
		i, _ := slices.BinarySearch(keys, k)
		keys = slices.Insert(keys, i, k)
	}
	return in.Hash(keys...)
}

func CleanBackIntoASet() string {
	set := map[string]bool{}
	for _, k := range lib.Keys(in.Counts()) {
		set[k] = true
	}
	return fmt.Sprint(set)
}

func CleanSplitAndSorted() in.Result {
	lines := strings.Split(strings.Join(lib.Keys(in.Counts()), "\n"), "\n")
	sort.Strings(lines)
	return in.Hash(lines...)
}

var sorters = []func([]string){sort.Strings}

func CleanUnknownCall() in.Result {
	keys := lib.Keys(in.Counts())
	sorters[0](keys)
	return in.Hash(keys...)
}

func CleanFilledThenTrimmed() in.Result {
	keys, n := make([]string, 20), 0
	for k := range in.Counts() {
		keys[n] = k
		n++
	}
	keys = keys[:n]
	sort.Strings(keys)
	return in.Hash(keys...)
}

func CleanLeastOfList() string {
	keys := lib.Keys(in.Counts())
	least := keys[0]
	for _, k := range keys[1:] {
		if k < least {
			least = k
		}
	}
	return least
}

func LeakyFirstOfList() string {
	return lib.Keys(in.Counts())[0] // want `decides which entry`
}

func CleanOnlyElement() string {
	keys := lib.Keys(map[string]int{"a": 1})
	if len(keys) == 1 {
		return keys[0]
	}
	return ""
}

func CleanInsertionSort() string {
	keys := lib.Keys(in.Counts())
	for i := 1; i < len(keys); i++ {
		next, j := keys[i], i-1
		for ; j >= 0 && keys[j] > next; j-- {
			keys[j+1] = keys[j]
		}
		keys[j+1] = next
	}
	return strings.Join(keys, ",")
}

func LeakyFirstReplacedByLast() string {
	keys := lib.Keys(in.Counts()) // want `map order`
	keys[0] = keys[len(keys)-1]
	return strings.Join(keys, ",")
}
