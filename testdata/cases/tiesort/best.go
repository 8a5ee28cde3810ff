package tiesort

import (
	"fmt"
	"sort"

	"example.com/cases/in"
)

func CleanAllOfTheBest() string {
	most := 0
	var all []string
	for k, n := range in.Counts() {
		if n > most {
			most, all = n, []string{k}
		} else if n == most {
			all = append(all, k)
		}
	}
	sort.Strings(all)
	return fmt.Sprint(all)
}

func CleanStartsFromTheFirst() string {
	first, least := true, 0
	for _, n := range in.Counts() {
		if first {
			least, first = n, false
		} else if n < least {
			least = n
		}
	}
	return fmt.Sprint(least)
}

func LeakyBestOfEachGroup() string {
	best, most := map[int]string{}, map[int]int{}
	for k, n := range in.Counts() {
		if most[len(k)] < n { // want `choosing by n`
			most[len(k)], best[len(k)] = n, k
		}
	}
	return fmt.Sprint(best)
}

func CleanMostOfEachGroup() string {
	most := map[int]int{}
	for k, n := range in.Counts() {
		if most[len(k)] < n {
			most[len(k)] = n
		}
	}
	return fmt.Sprint(most)
}
