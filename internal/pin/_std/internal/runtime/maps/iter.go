package maps

import (
	"internal/abi"
	"unsafe"
)

// A pinned loop takes the entries that the map had at its start, by rank. It
// skips those that are deleted, and sees changed elements. The language lets a
// loop visit or skip an entry that is added meanwhile. An even seed skips them,
// and an odd seed takes them in one more round.
//
// The compiler fixes the layout of Iter, so its fields have other uses here:
//
//	dirOffset    the seed
//	globalDepth  the round
//	clearSeq     the map's clearSeq when the round began
//
//	             in a small map                      in a map with tables
//	group        the map's group                     nil
//	tab          nil                                 the snapshot
//	entryOffset  the slots to come, 4 bits each
//	entryIdx     a bit for each slot that was full   how many ranks are done

// The runtime sets these before any package is initialised.
var (
	DetvetOn bool
	// DetvetChoose returns the seed for the loop that the caller is starting, and its site or 0.
	DetvetChoose func() (seed uint64, site uint32)
	// DetvetTied tells that a site's order has rested on the order of insertion.
	DetvetTied func(site uint32)
)

// DetvetInsertedSeed stands for the seed "inserted", under which a small map's
// slots come in turn. To any other map it is an even seed like the rest.
const DetvetInsertedSeed = 0x696e736572746564

// The rounds.
const (
	detvetFirst = iota
	detvetLone  // the first, over one entry, for which no seed has been chosen
	detvetAdded
)

func (it *Iter) detvetInit(typ *abi.MapType, m *Map) {
	if it.typ = typ; m == nil || m.used == 0 {
		return
	}
	it.m, it.clearSeq = m, m.clearSeq
	it.tab, it.group, it.entryIdx, it.dirOffset, it.globalDepth = nil, groupReference{}, 0, 0, detvetLone
	var site uint32
	if m.used > 1 {
		it.dirOffset, site = DetvetChoose()
		it.globalDepth = detvetFirst
	}
	var tied bool
	if m.dirLen == 0 {
		it.group.data = m.dirPtr
		tied = it.detvetQueueSlots()
	} else {
		s := m.detvetSnapshot(typ, it.dirOffset)
		it.tab, it.entryIdx, tied = (*table)(unsafe.Pointer(s)), s.gone[it.dirOffset&1].Load(), s.tied
	}
	if tied && site != 0 {
		DetvetTied(site)
	}
}

// detvetQueueSlots queues the full slots that no round has had. It does not allocate.
func (it *Iter) detvetQueueSlots() (tied bool) {
	var room [abi.MapGroupSlots]DetvetRank
	n := 0
	for full := it.group.ctrls().matchFull(); full != 0; full = full.removeFirst() {
		if slot := full.first(); it.entryIdx&(1<<slot) == 0 {
			it.entryIdx |= 1 << slot
			if it.dirOffset == DetvetInsertedSeed {
				room[n] = DetvetRank{hash: uint64(slot), Index: int(slot)}
			} else {
				room[n] = DetvetRankOf(it.typ.Key, it.group.detvetKey(it.typ, slot), uint32(slot), it.dirOffset, int(slot))
			}
			n++
		}
	}
	tied = DetvetSort(room[:n])
	it.entryOffset = 0
	for i := range n {
		if it.dirOffset&1 == 0 {
			i = n - 1 - i
		}
		it.entryOffset = it.entryOffset<<4 | uint64(room[i].Index+1)
	}
	return tied
}

func (it *Iter) detvetNext() {
	if it.m != nil && it.m.writing != 0 {
		fatal("concurrent map iteration and map write")
	}
	for it.m != nil {
		if it.tab == nil && it.detvetNextSlot() || it.tab != nil && it.detvetNextKey() {
			return
		}
		if !it.detvetNextRound() {
			break
		}
	}
	it.key, it.elem = nil, nil
}

func (it *Iter) detvetNextSlot() bool {
	for it.entryOffset != 0 {
		slot := uintptr(it.entryOffset&15 - 1)
		it.entryOffset >>= 4
		if it.group.ctrls().get(slot)&ctrlEmpty != 0 {
			continue
		}
		key := it.group.detvetKey(it.typ, slot)
		if it.m.dirLen > 0 { // the map has outgrown this group
			if newKey, elem, ok := it.m.getWithKey(it.typ, key); ok {
				it.key, it.elem = newKey, elem
				return true
			} else if it.detvetCleared() || it.typ.Key.Equal(key, key) {
				continue
			}
		}
		it.key, it.elem = key, it.group.detvetElem(it.typ, slot)
		return true
	}
	return false
}

func (it *Iter) detvetNextKey() bool {
	s, end := (*detvetSnapshot)(unsafe.Pointer(it.tab)), it.dirOffset&1
	for count := uint64(len(s.ranks)); it.entryIdx < count; {
		done := it.entryIdx
		it.entryIdx++
		index := s.ranks[done].Index
		if end == 1 {
			index = s.ranks[count-1-done].Index
		}
		if s.nans != nil && s.nans[index] != nil && !it.detvetCleared() {
			it.key, it.elem = s.key(it.typ, index), s.nans[index]
			return true
		}
		if key, elem, ok := it.m.getWithKey(it.typ, s.key(it.typ, index)); ok {
			it.key, it.elem = key, elem
			return true
		}
		s.gone[end].CompareAndSwap(done, done+1)
	}
	return false
}

func (it *Iter) detvetCleared() bool { return uint32(it.clearSeq) != uint32(it.m.clearSeq) }

// detvetNextRound starts on the entries that were added during the first round.
func (it *Iter) detvetNextRound() bool {
	round, salt := it.globalDepth, it.dirOffset&^1
	if it.globalDepth = detvetAdded; round == detvetAdded || it.clearSeq>>32 == it.m.clearSeq>>32 {
		return false
	}
	if round == detvetLone {
		it.dirOffset, _ = DetvetChoose()
	}
	if it.dirOffset&1 == 0 {
		return false
	}
	if it.tab == nil {
		it.detvetQueueSlots()
		return true
	}
	old, now := (*detvetSnapshot)(unsafe.Pointer(it.tab)), it.m.detvetSnapshot(it.typ, salt)
	added := &detvetSnapshot{ranks: detvetAddedSince(now.ranks, old.ranks), keys: now.keys, nans: now.nans}
	detvetCountMallocs(1)
	it.tab, it.entryIdx, it.clearSeq = (*table)(unsafe.Pointer(added)), 0, it.m.clearSeq
	return true
}
