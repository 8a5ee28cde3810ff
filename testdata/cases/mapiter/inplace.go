package mapiter

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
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

type resourceRow struct {
	Name      string
	Instances []int
}

type stateFile struct{ Resources []resourceRow }

func withInstance(list []int, n int) []int { return append(list, n) }

func (s *stateFile) fill(counts map[string]int) {
	for name := range counts {
		s.Resources = append(s.Resources, resourceRow{Name: name})
		row := &(s.Resources[len(s.Resources)-1])
		row.Instances = withInstance(row.Instances, len(name))
	}
}

func CleanLastAppendedFilledIn() in.Result {
	s := &stateFile{}
	for name := range in.Counts() {
		s.Resources = append(s.Resources, resourceRow{Name: name})
		row := &(s.Resources[len(s.Resources)-1])
		for _, n := range in.Counts() {
			row.Instances = withInstance(row.Instances, n+len(name))
		}
	}
	slices.SortFunc(s.Resources, func(a, b resourceRow) int { return strings.Compare(a.Name, b.Name) })
	for _, row := range s.Resources {
		slices.Sort(row.Instances)
	}
	return in.Hash(fmt.Sprint(*s))
}

func LeakyLastAppendedLeftUnsorted() in.Result {
	s := &stateFile{}
	s.fill(in.Counts()) // want `reaches the hash`
	return in.Hash(fmt.Sprint(*s))
}

type hostName struct{ name string }

func (h hostName) String() string { return h.name[:1] + "/" + h.name }

func (h hostName) initial() string { return h.name[:1] }

func CleanStoredUnderTheKeysText() in.Result {
	hosts := map[hostName]string{}
	for name := range in.Counts() {
		hosts[hostName{name}] = name
	}
	out := map[string]string{}
	for host, v := range hosts {
		out[host.String()] = v
	}
	return in.Hash(fmt.Sprint(out))
}

func LeakyStoredUnderAnInitial() in.Result {
	out := map[string]string{}
	for host := range map[hostName]bool{{"ant"}: true, {"ape"}: true, {"asp"}: true} { // want `decides which entry`
		out[host.initial()] = host.name
	}
	return in.Hash(fmt.Sprint(out))
}

func countingSort(list []int) {
	var counts [256]int
	for _, n := range list {
		counts[n%256]++
	}
	sorted := make([]int, 0, len(list))
	for n, count := range counts {
		for range count {
			sorted = append(sorted, n)
		}
	}
	for i, n := range sorted {
		list[i] = n
	}
}

func sortCopy(list []int) { slices.Sort(slices.Clone(list)) }

func CleanCountingSort() in.Result {
	list := slices.Collect(maps.Values(in.Counts()))
	countingSort(list)
	return in.Hash(fmt.Sprint(list))
}

func LeakySortInNameOnly() in.Result {
	list := slices.Collect(maps.Values(in.Counts())) // want `reaches the hash`
	sortCopy(list)
	return in.Hash(fmt.Sprint(list))
}

type watcher struct{ last []string }

func (w *watcher) poll(rounds int, counts map[string]int) {
	for round := range rounds {
		var names []string
		for name := range counts {
			names = append(names, name)
		}
		if round == 0 {
			continue
		}
		slices.Sort(names)
		w.last = names
	}
}

func CleanKeptOnlyAfterTheSort() in.Result {
	var w watcher
	w.poll(2, in.Counts())
	return in.Hash(w.last...)
}

func LeakyKeptInRoundsThatDoNotSort() in.Result {
	var last []string
	for round := range 2 {
		if round == 0 {
			sortCopy(nil)
			continue
		}
		last = slices.Collect(maps.Keys(in.Counts())) // want `reaches the hash`
	}
	return in.Hash(last...)
}

func listItems(items map[string]int, ordered bool) (names []string) {
	if ordered {
		return slices.Sorted(maps.Keys(items))
	}
	for name := range items {
		names = append(names, name)
	}
	return names
}

func listSome(items map[string]int, all bool) (names []string) {
	if !all {
		return nil
	}
	for name := range items {
		names = append(names, name)
	}
	return names
}

func CleanAskedForTheSortedWay() in.Result { return in.Hash(listItems(in.Counts(), true)...) }

func LeakyFlagAboutSomethingElse() in.Result {
	return in.Hash(listSome(in.Counts(), true)...) // want `reaches the hash`
}

// Prints about errors are of class log.
func printFailures(files map[string]string) {
	for name, text := range files {
		if _, err := strconv.Atoi(text); err != nil {
			fmt.Println(name, err)
		}
	}
}

func printNumbers(files map[string]string) {
	for name, text := range files { // want `reaches the output`
		if _, err := strconv.Atoi(text); err != nil {
			continue
		}
		fmt.Println(name)
	}
}
