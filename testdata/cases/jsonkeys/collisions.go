package jsonkeys

import (
	"encoding/json"
	"maps"
	"strings"

	"example.com/cases/in"
)

func encoded(v any) in.Result {
	data, _ := json.Marshal(v)
	return in.Result{Text: string(data)}
}

func lowered(settings map[string]int) in.Result {
	out := map[string]int{}
	for name, n := range settings { // want `decides which entry`
		out[strings.ToLower(name)] = n
	}
	return encoded(out)
}

func LeakyKeysInOneCase() in.Result { return lowered(in.Counts()) }

func prefixed(settings map[string]int) in.Result {
	out := map[string]int{}
	for name, n := range settings {
		out["x-"+name] = n
	}
	return encoded(out)
}

func CleanKeysWithAPrefix() in.Result { return prefixed(in.Counts()) }

var (
	legs    = map[string]int{"ant": 6, "bee": 6, "fly": 6, "cat": 4, "dog": 4, "fox": 4}
	numbers = map[string]int{"one": 1, "two": 2, "three": 3}
)

func LeakyInvertedWithRepeats() in.Result {
	example := map[int]string{}
	for name, n := range legs { // want `decides which entry`
		example[n] = name
	}
	return encoded(example)
}

func CleanInvertedOneToOne() in.Result {
	names := map[int]string{}
	for name, n := range numbers {
		names[n] = name
	}
	return encoded(names)
}

type pet struct{ Name, Breed, Owner string }

func pets() map[int]pet {
	all := map[int]pet{}
	for i, name := range in.Names() {
		all[i] = pet{Name: name, Breed: name[:1], Owner: "owner of " + name}
	}
	return all
}

func LeakyLookedUpKey() in.Result {
	families, owners := map[string]string{"a": "insect", "b": "insect"}, map[string]string{}
	for _, p := range pets() { // want `decides which entry`
		owners[families[p.Breed]] = p.Owner
	}
	return encoded(owners)
}

func CleanKeyLookedUpByAName() in.Result {
	titles, owners := map[string]string{}, map[string]string{}
	for _, name := range in.Names() {
		titles[name] = "the " + name
	}
	for _, p := range pets() {
		owners[titles[p.Name]] = p.Owner
	}
	return encoded(owners)
}

func shrunk(cache map[string]int, limit int) map[string]int {
	for name := range cache { // want `decides which entries`
		if len(cache) <= limit {
			break
		}
		delete(cache, name)
	}
	return cache
}

func LeakyEvictedAndSaved() in.Result { return encoded(shrunk(in.Counts(), 3)) }

func CleanEvictedAndLookedUp() in.Result {
	cache := in.Counts()
	for name := range cache {
		if len(cache) <= 3 {
			break
		}
		delete(cache, name)
	}
	n, ok := cache["ant"]
	if !ok {
		n = in.Counts()["ant"]
	}
	return encoded(n)
}

type worker struct {
	Idle bool
	Jobs []string
}

func idleWorkers() map[string]*worker {
	workers := map[string]*worker{}
	for _, name := range in.Names() {
		workers[name] = &worker{Idle: true}
	}
	return workers
}

func assignToFirst(workers map[string]*worker, job string) in.Result {
	for _, w := range workers { // want `decides which entry`
		if w.Idle {
			w.Jobs = append(w.Jobs, job)
			break
		}
	}
	return encoded(workers)
}

func LeakyFirstMatchIsChanged() in.Result { return assignToFirst(idleWorkers(), "sweep") }

func assignToAll(workers map[string]*worker, job string) in.Result {
	for _, w := range workers {
		if w.Idle {
			w.Jobs = append(w.Jobs, job)
		}
	}
	return encoded(workers)
}

func CleanEachMatchIsChanged() in.Result { return assignToAll(idleWorkers(), "sweep") }

func LeakyEvictedThroughAnIterator() in.Result {
	cache := in.Counts()
	for name := range maps.Keys(cache) { // want `decides which entries`
		if len(cache) <= 3 {
			break
		}
		delete(cache, name)
	}
	return encoded(cache)
}
