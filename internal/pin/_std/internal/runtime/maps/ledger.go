package maps

import (
	"internal/abi"
	"internal/runtime/atomic"
	"unsafe"
)

// The compiler fixes the layout of Map, but not that of table. So a pinned map
// counts its insertions in the upper half of clearSeq, and keeps all else in
// its tables. A small map has no table and needs none: it fills its slots in
// turn, whatever the hashes are.

// A detvetLedger is what pinning adds to a table.
type detvetLedger struct {
	born     []uint32        // by slot: when its key came; only for keys that may be opaque
	last     uintptr         // the slot that was filled last
	snapshot *detvetSnapshot // in a map's first table: the latest, for the next loop to use
}

// kept is the way to the snapshot. The field cannot have this type, as tables
// are copied, which go vet would report.
func (l *detvetLedger) kept() *atomic.Pointer[detvetSnapshot] {
	return (*atomic.Pointer[detvetSnapshot])(unsafe.Pointer(&l.snapshot))
}

func (m *Map) detvetInserted() {
	if DetvetOn {
		m.clearSeq += 1 << 32
	}
}

// detvetNow is later than the birth of any entry that came from the small map.
func (m *Map) detvetNow() uint32 { return uint32(m.clearSeq>>32) + 2*abi.MapGroupSlots }

func (t *table) detvetPlaced(typ *abi.MapType, g groupReference, i uintptr, born uint32) {
	if DetvetOn {
		t.detvetRecord(typ, g, i, born)
	}
}

func (t *table) detvetRecord(typ *abi.MapType, g groupReference, i uintptr, born uint32) {
	if t.detvet.born == nil {
		// Floats are among the keys that need an update.
		if typ.Key.Kind() == abi.String || !typ.Key.Pointers() && !typ.NeedKeyUpdate() {
			return
		}
		t.detvet.born = DetvetMake[uint32](int(t.capacity))
	}
	t.detvet.last = (uintptr(g.data)-uintptr(t.groups.data))/typ.GroupSize*abi.MapGroupSlots + i
	t.detvet.born[t.detvet.last] = born
}

// detvetMoved says that the entry placed last came from a slot of an outgrown table.
func (t *table) detvetMoved(from *table, group uint64, i uintptr) {
	if t.detvet.born != nil {
		t.detvet.born[t.detvet.last] = from.detvetBorn(group, i)
	}
}

func (t *table) detvetBorn(group uint64, i uintptr) uint32 {
	if t.detvet.born == nil {
		return 0
	}
	return t.detvet.born[uintptr(group)*abi.MapGroupSlots+i]
}

func (t *table) detvetCloned() {
	born := t.detvet.born
	if t.detvet = (detvetLedger{}); born != nil {
		t.detvet.born = DetvetMake[uint32](len(born))
		copy(t.detvet.born, born)
	}
}

// detvetLarge is the size from which a snapshot outlives a deletion, although it
// keeps the deleted key from the collector. Otherwise this would take quadratic time:
//
//	for len(m) > 0 {
//		for k := range m { delete(m, k); break }
//	}
const detvetLarge = 128

func (m *Map) detvetDeleted() {
	if DetvetOn && m.dirLen > 0 && m.used < detvetLarge {
		m.directoryAt(0).detvetForget()
	}
}

func (t *table) detvetForget() {
	if kept := t.detvet.kept(); kept.Load() != nil {
		kept.Store(nil)
	}
}

// A detvetSnapshot is the keys of a map that has tables, in pinned order.
// Several goroutines may read one.
type detvetSnapshot struct {
	version uint64 // the map's clearSeq
	salt    uint64
	ranks   []DetvetRank
	tied    bool
	keys    unsafe.Pointer   // an array of copies, by Index
	nans    []unsafe.Pointer // by Index: the elements of keys that no lookup finds
	gone    [2]atomic.Uint64 // how many entries at the front and at the back are known to be deleted
}

func (m *Map) detvetSnapshot(typ *abi.MapType, seed uint64) *detvetSnapshot {
	kept := m.directoryAt(0).detvet.kept()
	if s := kept.Load(); s != nil && s.version == m.clearSeq && s.salt == seed>>1 && uint64(len(s.ranks)) <= 2*m.used {
		return s
	}
	size := int(m.used)
	s := &detvetSnapshot{version: m.clearSeq, salt: seed >> 1, ranks: DetvetMake[DetvetRank](size)[:0], keys: newarray(typ.Key, size)}
	detvetCountMallocs(2) // s and its keys
	var previous *table
	for d := range m.dirLen {
		t := m.directoryAt(uintptr(d))
		if t == previous {
			continue
		}
		previous = t
		for group := uint64(0); group <= t.groups.lengthMask; group++ {
			g := t.groups.group(typ, group)
			for full := g.ctrls().matchFull(); full != 0; full = full.removeFirst() {
				if len(s.ranks) == size || m.writing != 0 {
					fatal("concurrent map iteration and map write")
				}
				s.add(typ, g, full.first(), t.detvetBorn(group, full.first()), seed)
			}
		}
	}
	s.tied = DetvetSort(s.ranks)
	kept.Store(s)
	return s
}

func (s *detvetSnapshot) add(typ *abi.MapType, g groupReference, slot uintptr, born uint32, seed uint64) {
	index, key := len(s.ranks), g.detvetKey(typ, slot)
	typedmemmove(typ.Key, s.key(typ, index), key)
	rank := DetvetRankOf(typ.Key, key, born, seed, index)
	s.ranks = append(s.ranks, rank)
	if rank.tie != 0 && !typ.Key.Equal(key, key) {
		if s.nans == nil {
			s.nans = DetvetMake[unsafe.Pointer](cap(s.ranks))
		}
		s.nans[index] = g.detvetElem(typ, slot) // only clear can change it
	}
}

func (s *detvetSnapshot) key(typ *abi.MapType, index int) unsafe.Pointer {
	return unsafe.Add(s.keys, uintptr(index)*typ.Key.Size_)
}

func (g groupReference) detvetKey(typ *abi.MapType, slot uintptr) unsafe.Pointer {
	if typ.IndirectKey() {
		return *(*unsafe.Pointer)(g.key(typ, slot))
	}
	return g.key(typ, slot)
}

func (g groupReference) detvetElem(typ *abi.MapType, slot uintptr) unsafe.Pointer {
	if typ.IndirectElem() {
		return *(*unsafe.Pointer)(g.elem(typ, slot))
	}
	return g.elem(typ, slot)
}
