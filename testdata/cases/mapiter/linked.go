package mapiter

import (
	"container/list"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"

	"example.com/cases/in"
)

func queueOf(m map[string]int) *list.List {
	queue := list.New()
	for k := range m {
		queue.PushBack(k)
	}
	return queue
}

func walkQueue(queue *list.List) (names []string) {
	for e := queue.Front(); e != nil; e = e.Next() {
		names = append(names, e.Value.(string))
	}
	return names
}

func LeakyLinkedList() in.Result {
	return in.Capture(func(w io.Writer) {
		var queue list.List
		for k := range in.Counts() { // want `reaches the output`
			queue.PushFront(k)
		}
		for e := queue.Back(); e != nil; e = e.Prev() {
			fmt.Fprintln(w, e.Value)
		}
	})
}

func LeakyLinkedListThroughHelpers() in.Result {
	return in.Hash(walkQueue(queueOf(in.Counts()))...) // want `reaches the hash`
}

func CleanLinkedListSortedAfterwards() in.Result {
	names := walkQueue(queueOf(in.Counts()))
	slices.Sort(names)
	return in.Hash(names...)
}

func CleanLinkedListFilledInOrder() in.Result {
	queue := list.New()
	for _, name := range in.Names() {
		queue.PushBack(name)
	}
	return in.Hash(walkQueue(queue)...)
}

func CleanLinkedListSummed() in.Result {
	queue, total := queueOf(in.Counts()), 0
	for e := queue.Front(); e != nil; e = e.Next() {
		total += len(e.Value.(string))
	}
	return in.Hash(fmt.Sprint(total, queue.Len()))
}

func LeakyLinkedListDrained() in.Result {
	queue, text := list.New(), ""
	for k := range in.Counts() { // want `reaches the hash`
		queue.PushBack(k)
	}
	for queue.Len() > 0 {
		text += queue.Remove(queue.Front()).(string)
	}
	return in.Hash(text)
}

func CleanLinkedListDrainedIntoASet() in.Result {
	queue, seen := queueOf(in.Counts()), map[string]bool{}
	for queue.Len() > 0 {
		e := queue.Front()
		seen[e.Value.(string)] = true
		queue.Remove(e)
	}
	return in.Hash(fmt.Sprint(seen))
}

func LeakyHeadOfALinkedList() in.Result {
	queue := list.New()
	for k := range in.Counts() { // want `decides which entry reaches the hash`
		queue.PushBack(k)
	}
	return in.Hash(queue.Front().Value.(string))
}

func CleanLinkedListKeptSorted() in.Result {
	queue := list.New()
	for k := range in.Counts() {
		e := queue.Front()
		for e != nil && e.Value.(string) < k {
			e = e.Next()
		}
		if e == nil {
			queue.PushBack(k)
		} else {
			queue.InsertBefore(k, e)
		}
	}
	return in.Hash(walkQueue(queue)...)
}

func CleanLinkedListEmptied() in.Result {
	queue := queueOf(in.Counts())
	queue.Init().PushBack("only")
	return in.Hash(walkQueue(queue)...)
}

func LeakyPulled() in.Result {
	next, stop := iter.Pull(maps.Keys(in.Counts())) // want `reaches the hash`
	defer stop()
	var names []string
	for {
		name, ok := next()
		if !ok {
			break
		}
		names = append(names, name)
	}
	return in.Hash(names...)
}

func LeakyPulledPairs() in.Result {
	next, stop := iter.Pull2(maps.All(in.Counts())) // want `reaches the hash`
	defer stop()
	text := ""
	for name, n, ok := next(); ok; name, n, ok = next() {
		text += fmt.Sprint(name, n)
	}
	return in.Hash(text)
}

func CleanPulledAndSummed() in.Result {
	next, stop := iter.Pull(maps.Values(in.Counts()))
	defer stop()
	total := 0
	for n, ok := next(); ok; n, ok = next() {
		total += n
	}
	return in.Hash(fmt.Sprint(total))
}

func CleanPulledInOrder() in.Result {
	next, stop := iter.Pull(slices.Values(in.Names()))
	defer stop()
	text := ""
	for name, ok := next(); ok; name, ok = next() {
		text += name
	}
	return in.Hash(text)
}
