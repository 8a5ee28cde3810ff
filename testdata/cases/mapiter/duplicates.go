package mapiter

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/cases/in"
)

func rowsWithRepeats() []map[string]int { return []map[string]int{in.Counts(), in.Counts(), {}} }

func cellsOf(row map[string]int, columns []string) (cells []string) {
	for _, column := range columns {
		cells = append(cells, fmt.Sprint(column, row[column]))
	}
	return cells
}

func CleanHashOnlyFindsDuplicates() int {
	columns := slices.Collect(maps.Keys(in.Counts()))
	seen := map[[32]byte]bool{}
	for _, row := range rowsWithRepeats() {
		sum := sha256.Sum256([]byte(strings.Join(cellsOf(row, columns), ",")))
		seen[sum] = true
	}
	return len(seen)
}

func CleanWriterOnlyFindsDuplicates() (distinct int) {
	columns := slices.Collect(maps.Keys(in.Counts()))
	seen := map[string]bool{}
	for _, row := range rowsWithRepeats() {
		h := sha256.New()
		fmt.Fprint(h, cellsOf(row, columns))
		if key := string(h.Sum(nil)); !seen[key] {
			seen[key] = true
			distinct++
		}
	}
	return distinct
}

func LeakyEachRowHasAnOrderOfItsOwn() int {
	seen := map[[32]byte]bool{}
	for _, row := range []map[string]int{{"a": 1, "b": 2, "c": 3, "d": 4}, {"d": 4, "a": 1, "b": 2, "c": 3}} {
		columns := slices.Collect(maps.Keys(row)) // want `reaches the hash`
		seen[sha256.Sum256([]byte(strings.Join(cellsOf(row, columns), ",")))] = true
	}
	return len(seen)
}

func LeakyHashOfDuplicatesIsKept() (last [32]byte) {
	columns := slices.Collect(maps.Keys(in.Counts())) // want `reaches the hash`
	seen := map[[32]byte]bool{}
	for _, row := range rowsWithRepeats() {
		sum := sha256.Sum256([]byte(strings.Join(cellsOf(row, columns), ",")))
		seen[sum], last = true, sum
	}
	return last
}

func firstOrAll(m map[string]int, all bool) []string {
	names := slices.Collect(maps.Keys(m))
	switch {
	case len(names) == 0:
	case all:
		slices.Sort(names)
	default:
		names = []string{slices.Min(names)}
	}
	return names
}

func CleanEveryPathSortsOrCutsToOne() in.Result { return in.Hash(firstOrAll(in.Counts(), false)...) }

func leastInFront(m map[string]int, all bool) []string {
	names := slices.Collect(maps.Keys(m))
	if all {
		slices.Sort(names)
		return names
	}
	names[0] = slices.Min(names)
	return names[:1]
}

func CleanCutToTheOneThatIsPutFirst() in.Result { return in.Hash(leastInFront(in.Counts(), false)...) }

func CleanEachEntryExtendsItsOwnRows() in.Result {
	names := in.Names()
	rows := map[string][]int{}
	for i, name := range names {
		rows[name[:1]] = append(rows[name[:1]], i)
	}
	for initial, own := range rows {
		for _, i := range own {
			names[i] += initial
		}
	}
	return in.Hash(names...)
}

var (
	onlyPet   = map[string]int{"cat": 1}
	firstPets = map[string]int{"cat": 1}
)

func CleanTableOfOne() in.Result { return in.Hash(slices.Collect(maps.Keys(onlyPet))...) }

func LeakyTableThatGrows() in.Result {
	for _, name := range in.Names() {
		firstPets[name] = 1
	}
	return in.Hash(slices.Collect(maps.Keys(firstPets))...) // want `reaches the hash`
}
