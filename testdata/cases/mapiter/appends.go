package mapiter

import (
	"fmt"
	"slices"
	"strings"

	"example.com/cases/in"
)

type trail struct{ steps []string }

func trailsFrom(start []string) map[*trail]bool {
	trails := map[*trail]bool{}
	for name := range in.Counts() {
		trails[&trail{append(append([]string{}, start...), name)}] = true
	}
	return trails
}

func CleanAppendToACopy() (found bool) {
	for t := range trailsFrom([]string{"root"}) {
		found = found || slices.Equal(t.steps, strings.Fields("root ant"))
	}
	return found
}

func CleanAppendToACommonStart() string {
	start := slices.Clip([]string{"root"})
	byName := map[string]*trail{}
	for name := range in.Counts() {
		t := &trail{append(start, name)}
		byName[name] = t
	}
	return strings.Join(byName["ant"].steps, "/")
}

func CleanPutInFrontOfACommonEnd() string {
	end := []string{"leaf"}
	byName := map[string]*trail{}
	for name := range in.Counts() {
		byName[name] = &trail{append([]string{name}, end...)}
	}
	return strings.Join(byName["ant"].steps, "/")
}

func LeakyAppendThroughACopy() string {
	list := []string{"root"}
	for name := range in.Counts() { // want `reaches the text`
		next := append([]string{}, list...)
		list = append(next, name)
	}
	return strings.Join(list, "/")
}

func LeakyAppendThroughAVariable() string {
	var list []string
	for name := range in.Counts() { // want `reaches the text`
		longer := append(list, name)
		list = longer
	}
	return strings.Join(list, "/")
}

func CleanInsertedOrAppended() string {
	var list []string
	for name := range in.Counts() {
		i := 0
		for ; i < len(list); i++ {
			if name < list[i] {
				list = append(list, name)
				copy(list[i+1:], list[i:])
				list[i] = name
				break
			}
		}
		if i == len(list) {
			list = append(list, name)
		}
	}
	return fmt.Sprint(list)
}

func LeakyBesideAnInsertion() string {
	var sorted, met []string
	for name := range in.Counts() { // want `reaches the text`
		i, _ := slices.BinarySearch(sorted, name)
		sorted, met = append(sorted, name), append(met, name)
		copy(sorted[i+1:], sorted[i:])
		sorted[i] = name
	}
	return fmt.Sprint(sorted, met)
}

func withName(list []string, name string) []string {
	i, _ := slices.BinarySearch(list, name)
	if i == len(list) {
		return append(list, name)
	}
	return slices.Insert(list, i, name)
}

func CleanInsertedOrAppendedByAHelper() string {
	var list []string
	for name := range in.Counts() {
		list = withName(list, name)
	}
	return fmt.Sprint(list)
}

func LeakyGrownByConcat() in.Result {
	var list []string
	for name := range in.Counts() { // want `map order of .* reaches the hash in sha256\.Sum256`
		list = slices.Concat(list, []string{name})
	}
	return in.Hash(list...)
}

func CleanCommonStartCopied() in.Result {
	start, paths := in.Names()[:2], map[string]string{}
	for name := range in.Counts() {
		paths[name] = strings.Join(slices.Concat(start, []string{name}), "/") + strings.Join(append(slices.Clone(start), name), "/")
	}
	return in.Hash(fmt.Sprint(paths))
}
