package mapiter

import (
	"maps"
	"slices"

	"example.com/cases/in"
)

func LeakyCarriedThroughThreeRounds() (sum in.Result) {
	var a, b, c []string
	for i := 0; i < 4; i++ {
		sum = in.Hash(c...)
		c, b = b, a
		a = slices.Collect(maps.Keys(in.Counts())) // want `map order of .* reaches the hash in sha256\.Sum256`
	}
	return sum
}

func CleanSortedBeforeTheNextRound() (sum in.Result) {
	var next []string
	for i := 0; i < 4; i++ {
		sum = in.Hash(next...)
		next = slices.Collect(maps.Keys(in.Counts()))
		slices.Sort(next)
	}
	return sum
}

func hashLate(list []string) (sum in.Result) {
	var held []string
	for range 2 {
		sum = in.Hash(held...)
		held = list
	}
	return sum
}

func LeakyCarriedInACallee() in.Result {
	return hashLate(slices.Collect(maps.Keys(in.Counts()))) // want `map order of .* reaches the hash in sha256\.Sum256`
}

func LeakyCarriedByGoto() in.Result {
	var list []string
again:
	sum := in.Hash(list...)
	if list == nil {
		list = slices.Collect(maps.Keys(in.Counts())) // want `map order of .* reaches the hash in sha256\.Sum256`
		goto again
	}
	return sum
}

func rotated(n int, a, b, c, d, e []string) []string {
	if n == 0 {
		return a
	}
	return rotated(n-1, b, c, d, e, nil)
}

func LeakyAfterFourRecursions() in.Result {
	return in.Hash(rotated(4, nil, nil, nil, nil, slices.Collect(maps.Keys(in.Counts())))...) // want `map order of .* reaches the hash in sha256\.Sum256`
}

func LeakyAppendedBeforeAnInnerBreak() in.Result {
	var list []string
	for name := range in.Counts() { // want `map order of .* reaches the hash in sha256\.Sum256`
		for other := range in.Counts() {
			if other == "ant" {
				list = append(list, name)
				break
			}
		}
	}
	return in.Hash(list...)
}

func LeakyThroughSharedStorage() in.Result {
	all := make([]string, 0, 32)
	rest := all
	for name := range in.Counts() { // want `map order of .* reaches the hash in sha256\.Sum256`
		rest = append(rest, name)
	}
	return in.Hash(all[:len(rest)]...)
}

func CleanAsLongAsAnotherList() in.Result {
	return in.Hash(in.Names()[:len(slices.Collect(maps.Keys(in.Counts())))]...)
}

func LeakyLimitInASwitch() in.Result {
	var kept []string
	for name := range in.Counts() { // want `decides which entries reach the hash`
		switch {
		case len(kept) >= 3:
			continue
		default:
			kept = append(kept, name)
		}
	}
	slices.Sort(kept)
	return in.Hash(kept...)
}

func LeakyDedupedFromTwoMaps() in.Result {
	var pairs, kept []string
	for a := range in.Counts() { // want `decides which entries reach the hash`
		for b := range in.Counts() { // want `decides which entries reach the hash`
			pairs = append(pairs, a+b)
		}
	}
	seen := map[int]bool{}
	for _, pair := range pairs {
		if !seen[len(pair)] {
			seen[len(pair)] = true
			kept = append(kept, pair)
		}
	}
	slices.Sort(kept)
	return in.Hash(kept...)
}
