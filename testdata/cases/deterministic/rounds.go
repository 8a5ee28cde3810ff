package deterministic

import (
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"

	"example.com/cases/in"
)

//detvet:deterministic
func CleanTotals() (sum, top int, any bool) {
	for _, n := range in.Counts() {
		sum += n
		top = max(top, n)
		if n > 4 {
			any = true
		}
	}
	return sum, top, any
}

//detvet:deterministic
func LeakyFloatSum() (sum float64) {
	for name, n := range in.Counts() { // want `a round changes sum in a way that may depend on the order`
		sum += float64(n) / float64(name[0])
	}
	return sum
}

//detvet:deterministic
func LeakyTwoOperations() (total int) {
	for _, n := range in.Counts() { // want `total is changed in two ways that do not commute`
		total += n
		total *= 2
	}
	return total
}

//detvet:deterministic
func LeakyRunningTotal() map[string]int {
	before, sum := map[string]int{}, 0
	for name, n := range in.Counts() { // want `a round reads sum, which earlier rounds may have changed`
		before[name] = sum
		sum += n
	}
	return before
}

//detvet:deterministic
func CleanCopy() map[string]int {
	out := map[string]int{}
	for name, n := range in.Counts() {
		out["x-"+name] = n
		slog.Debug("copied", "name", name)
	}
	return out
}

//detvet:deterministic
func LeakyKeysCollide() map[string]int {
	out := map[string]int{}
	for name, n := range in.Counts() { // want `a round changes out\[strings.ToLower\(name\)\]`
		out[strings.ToLower(name)] = n
	}
	return out
}

//detvet:deterministic
func CleanSameExit() bool {
	for _, n := range in.Counts() {
		if n > 4 {
			return true
		}
	}
	return false
}

//detvet:deterministic
func LeakyErrorText() error {
	for name, n := range in.Counts() { // want `the first entry that leaves the loop decides the result`
		if n > 4 {
			return fmt.Errorf("too many: %s", name)
		}
	}
	return nil
}

//detvet:deterministic
func LeakyTwoExits() int {
	for _, n := range in.Counts() { // want `the loop has several exits`
		if n == 1 {
			return 1
		} else if n == 5 {
			return 2
		}
	}
	return 0
}

//detvet:deterministic
func LeakyPartialCount() (seen int) {
	for _, n := range in.Counts() { // want `the loop may stop early, when only some rounds have changed seen`
		if n == 3 {
			break
		}
		seen++
	}
	return seen
}

//detvet:deterministic
func CleanOneEntry() int {
	for name, n := range in.Counts() {
		if name == "fox" {
			return n
		}
	}
	return 0
}

//detvet:deterministic
func CleanBest() (best string, most int) {
	for name, n := range in.Counts() {
		if n > most || n == most && name < best {
			best, most = name, n
		}
	}
	return best, most
}

//detvet:deterministic
func LeakyBest() (best string, most int) {
	for name, n := range in.Counts() { // want `map order of in.Counts\(\) may matter`
		if n > most {
			best, most = name, n
		}
	}
	return best, most
}

type journal struct{ lines []string }

func (j *journal) add(line string) { j.lines = append(j.lines, line) }

//detvet:deterministic
func LeakyEffects() []string {
	var j journal
	for name := range maps.Keys(in.Counts()) { // want `the order of maps.Keys may matter`
		j.add(name)
	}
	return j.lines
}

//detvet:deterministic
func CleanDeletes() map[string]int {
	counts := in.Counts()
	for name, n := range counts {
		if n == 5 {
			delete(counts, name)
		}
	}
	return counts
}

//detvet:deterministic
func LeakyDeletesOthers() map[string]int {
	counts := in.Counts()
	for name := range counts { // want `a round may change what the loop ranges over`
		delete(counts, map[string]string{"ant": "bee", "bee": "ant"}[name])
	}
	return counts
}

//detvet:deterministic
func CleanLeast() (least int, name string) {
	found := false
	for k, n := range in.Counts() {
		if !found || n < least || n == least && k < name {
			least, name = n, k
			found = true
		}
	}
	return least, name
}

//detvet:deterministic
func LeakyLeast() (least int, name string) {
	found := false
	for k, n := range in.Counts() { // want `LeakyLeast must be`
		if !found || n < least {
			least, name = n, k
			found = true
		}
	}
	return least, name
}

//detvet:deterministic
func CleanTopOfEachGroup() map[int]int {
	top := map[int]int{}
	for name, n := range in.Counts() {
		group := len(name)
		if n > top[group] {
			top[group] = n
		}
	}
	return top
}

//detvet:deterministic
func CleanNestedSets() map[int]map[string]bool {
	sets := map[int]map[string]bool{}
	for name, n := range in.Counts() {
		if sets[n] == nil {
			sets[n] = map[string]bool{}
		}
		sets[n][name] = true
	}
	return sets
}

//detvet:deterministic
func LeakyFirstOfEachGroup() map[int]map[string]bool {
	sets := map[int]map[string]bool{}
	for name, n := range in.Counts() { // want `LeakyFirstOfEachGroup must be`
		if sets[n] == nil {
			sets[n] = map[string]bool{name: true}
		}
	}
	return sets
}

//detvet:deterministic
func CleanDistinctValues() (values []int) {
	seen := map[int]bool{}
	for _, n := range in.Counts() {
		if !seen[n] {
			seen[n] = true
			values = append(values, n)
		}
	}
	slices.Sort(values)
	return values
}

//detvet:deterministic
func LeakyOneNameForEachValue() (names []string) {
	seen := map[int]bool{}
	for name, n := range in.Counts() { // want `LeakyOneNameForEachValue must be`
		if !seen[n] {
			seen[n] = true
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

//detvet:deterministic
func CleanFormattedKeys() map[string]int {
	out := map[string]int{}
	for name, n := range in.Counts() {
		out[fmt.Sprintf("%s/%d", name, 1)] = n
	}
	return out
}

//detvet:deterministic
func LeakyShortenedKeys() map[string]int {
	out := map[string]int{}
	for name, n := range in.Counts() { // want `LeakyShortenedKeys must be`
		out[fmt.Sprintf("%.0s/%d", name, 1)] = n
	}
	return out
}

//detvet:deterministic
func CleanDeleteFunc() map[string]int {
	counts := in.Counts()
	maps.DeleteFunc(counts, func(_ string, n int) bool { return n > 4 })
	return counts
}

//detvet:deterministic
func CleanRecoversBesideLoop() (sum int) {
	defer func() { _ = recover() }()
	for _, n := range in.Counts() {
		sum += n
	}
	return sum
}
