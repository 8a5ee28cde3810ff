package sync

import (
	"internal/abi"
	"internal/runtime/maps"
	"unsafe"
)

func detvetPinned() bool { return maps.DetvetOn }
func detvetTick() uint64 { return maps.DetvetTick() }

// detvetRange is Range in pinned order, by the rules of a built-in map.
func (ht *HashTrieMap[K, V]) detvetRange(yield func(K, V) bool) {
	start, root := detvetTick(), ht.root.Load()
	entries := root.detvetCollect(nil, 0)
	if len(entries) == 0 {
		return
	}
	seed, site := maps.DetvetChoose()
	if !ht.detvetRound(root, entries, seed, site, yield) || seed&1 == 0 {
		return
	}
	root = ht.root.Load()
	later := root.detvetCollect(nil, start)
	if len(later) == 0 {
		return
	}
	// Range gives no key twice, not even one that is deleted and stored again.
	had := make(map[K]bool, len(entries))
	for _, e := range entries {
		had[e.key] = true
	}
	added := later[:0]
	for _, e := range later {
		if !had[e.key] {
			added = append(added, e)
		}
	}
	ht.detvetRound(root, added, seed, site, yield)
}

// detvetCollect appends the entries that were born after a tick.
func (i *indirect[K, V]) detvetCollect(entries []*entry[K, V], after uint64) []*entry[K, V] {
	for j := range i.children {
		if n := i.children[j].Load(); n != nil && !n.isEntry {
			entries = n.indirect().detvetCollect(entries, after)
		} else if n != nil {
			for e := n.entry(); e != nil; e = e.overflow.Load() {
				if e.detvetBorn <= after {
					continue
				}
				if len(entries) == cap(entries) {
					entries = append(maps.DetvetMake[*entry[K, V]](2*len(entries) + 8)[:0], entries...)
				}
				entries = append(entries, e)
			}
		}
	}
	return entries
}

func (ht *HashTrieMap[K, V]) detvetRound(root *indirect[K, V], entries []*entry[K, V], seed uint64, site uint32, yield func(K, V) bool) bool {
	// Other maps take ticks too, so only the order of these may count.
	ranks := maps.DetvetMake[maps.DetvetRank](len(entries))
	for i, e := range entries {
		ranks[i] = maps.DetvetRankByTick(e.detvetBorn, i)
	}
	maps.DetvetSort(ranks)
	for born, r := range ranks {
		ranks[born] = maps.DetvetRankOf(abi.TypeFor[K](), unsafe.Pointer(&entries[r.Index].key), uint32(born), seed, r.Index)
	}
	if maps.DetvetSort(ranks) && site != 0 {
		maps.DetvetTied(site)
	}
	for i := range ranks {
		if seed&1 == 1 {
			i = len(ranks) - 1 - i
		}
		e := entries[ranks[i].Index]
		value, ok := ht.Load(e.key)
		if e.key != e.key { // a NaN, which only Clear removes
			value, ok = e.value, ht.root.Load() == root
		}
		if ok && !yield(e.key, value) {
			return false
		}
	}
	return true
}
