package mapiter

import (
	"fmt"
	"slices"
	"sort"
	"strconv"

	"example.com/cases/in"
)

type nameSet struct{ members map[string]int }

func (s *nameSet) Len() int { return len(s.members) }

func (s *nameSet) list() (names []string) {
	for name := range s.members {
		names = append(names, name)
	}
	return names
}

type keySet map[string]int

func (s keySet) Size() int { return len(s) }

func (s keySet) list() (names []string) {
	for name := range s {
		names = append(names, name)
	}
	return names
}

func CleanOnlyMember() string {
	s := &nameSet{in.Counts()}
	switch s.Len() {
	case 1:
		return s.list()[0]
	}
	return "several"
}

func CleanOnlyKey() string {
	s := keySet(in.Counts())
	if s.Size() != 1 {
		return "several"
	}
	names := s.list()
	return names[0]
}

func LeakySomeMember() string {
	s := &nameSet{in.Counts()}
	if s.Len() > 1 {
		return s.list()[0] // want `decides which entry`
	}
	return "few"
}

func LeakyMemberOfAnotherSet() string {
	s, other := &nameSet{in.Counts()}, &nameSet{}
	if other.Len() == 0 {
		return s.list()[0] // want `decides which entry`
	}
	return "some"
}

func CleanEqualsOneName() bool {
	return slices.Equal(keySet(in.Counts()).list(), []string{"ant"})
}

func LeakyEqualsTwoNames() bool {
	return slices.Equal(keySet{"ant": 1, "bee": 2}.list(), []string{"ant", "bee"}) // want `comparison`
}

type Series struct {
	Labels []string `json:"labels"`
}

type SeriesTable struct{ unique map[int]*Series }

func signature(labels []string) int {
	sort.Sort(sort.StringSlice(labels))
	return len(labels)
}

func (t *SeriesTable) get(labels []string) *Series {
	h := signature(labels)
	if s := t.unique[h]; s != nil {
		return s
	}
	s := &Series{Labels: labels}
	t.unique[h] = s
	return s
}

func (t *SeriesTable) add(sample *int, labels []string) *Series {
	if sample == nil || len(labels) == 0 {
		return nil
	}
	return t.get(labels)
}

func CleanSortedOnTheWayIn() in.Result {
	t := &SeriesTable{map[int]*Series{}}
	t.add(new(int), keySet(in.Counts()).list())
	return in.Hash(fmt.Sprint(t.unique[12].Labels))
}

func CleanMajority() string {
	votes, voters := map[bool]int{}, len(in.Names())
	for _, name := range in.Names() {
		votes[len(name) == 3]++
	}
	for choice, n := range votes {
		if n > voters/2 {
			return fmt.Sprint(choice)
		}
	}
	return ""
}

func LeakyEnoughVotes() string {
	for choice, n := range in.Counts() { // want `decides which entry`
		if n > len(in.Names())/4 {
			return choice
		}
	}
	return ""
}

type problem interface {
	error
	Line() int
}

func checked(check func(string) problem) (names []string) {
	for name := range in.Counts() {
		names = append(names, name)
		if p := check(name); p != nil {
			return names
		}
	}
	sort.Strings(names)
	return names
}

func CleanUnsortedOnlyAfterAnError() string {
	return fmt.Sprint(checked(func(string) problem { return nil }))
}

func LeakyUnsortedAfterAMatch() string {
	var names []string
	for name, n := range in.Counts() { // want `map order`
		if names = append(names, name); n < 2 {
			return fmt.Sprint(names)
		}
	}
	sort.Strings(names)
	return fmt.Sprint(names)
}

func cachedOrListed() []string {
	if n, err := strconv.Atoi("no"); err == nil {
		return make([]string, n)
	}
	var names []string
	for name := range in.Counts() {
		names = append(names, name)
	}
	return names
}

func LeakyAfterACacheMiss() string {
	return fmt.Sprint(cachedOrListed()) // want `map order`
}
