package maps

import (
	"internal/abi"
	"internal/goarch"
	"unsafe"
)

// A DetvetRank is the place of one entry in a pinned order. It depends on no
// address and on none of the runtime's random hash keys.
type DetvetRank struct {
	hash  uint64 // of the key's value
	tie   uint64 // parts keys that differ only by address, and NaNs; otherwise 0
	Index int    // for the caller, to find the entry again
}

// DetvetRankOf ranks a key that was the born'th to be put in its map. An odd
// seed gives the ranks of the seed before it, and is read backwards.
func DetvetRankOf(t *abi.Type, key unsafe.Pointer, born uint32, seed uint64, index int) DetvetRank {
	salt := seed >> 1
	hash, opaque := detvetHash(t, key, DetvetMix(salt, 0))
	rank := DetvetRank{hash: hash, Index: index}
	if opaque {
		// Seeds 0 and 1 keep the order of insertion, so that reversing one loop
		// undoes the reversal of the loop that filled its map.
		if rank.tie = uint64(born) + 1; salt != 0 {
			rank.tie = DetvetMix(salt, rank.tie)
		}
	}
	return rank
}

// DetvetMix combines two numbers, with the finalizer of SplitMix64.
func DetvetMix(a, b uint64) uint64 {
	x := a*0x9e3779b97f4a7c15 + b + 0x632be59bd9b4e019
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// DetvetHashString adds a string to a hash.
func DetvetHashString(h uint64, s string) uint64 {
	for ; len(s) >= 8; s = s[8:] {
		h = DetvetMix(h, uint64(s[0])|uint64(s[1])<<8|uint64(s[2])<<16|uint64(s[3])<<24|
			uint64(s[4])<<32|uint64(s[5])<<40|uint64(s[6])<<48|uint64(s[7])<<56)
	}
	tail := uint64(1)
	for i := range len(s) {
		tail = tail<<8 | uint64(s[i])
	}
	return DetvetMix(h, tail)
}

// detvetHash adds a value to a hash. The value is opaque if another key may
// have the same hash, because it holds an address or a NaN.
func detvetHash(t *abi.Type, p unsafe.Pointer, h uint64) (hash uint64, opaque bool) {
	switch t.Kind() {
	case abi.String:
		return DetvetHashString(h, *(*string)(p)), false
	case abi.Pointer, abi.UnsafePointer, abi.Chan:
		if *(*unsafe.Pointer)(p) == nil {
			return DetvetMix(h, 0), false
		}
		return DetvetMix(h, 1), true
	case abi.Float32:
		return detvetHashComplex(h, complex(float64(*(*float32)(p)), 0))
	case abi.Float64:
		return detvetHashComplex(h, complex(*(*float64)(p), 0))
	case abi.Complex64:
		return detvetHashComplex(h, complex128(*(*complex64)(p)))
	case abi.Complex128:
		return detvetHashComplex(h, *(*complex128)(p))
	case abi.Interface:
		dynamic := (*abi.EmptyInterface)(p).Type
		if dynamic == nil {
			return DetvetMix(h, 0), false
		}
		if len((*abi.InterfaceType)(unsafe.Pointer(t)).Methods) > 0 {
			dynamic = (*abi.NonEmptyInterface)(p).ITab.Type
		}
		if p = unsafe.Add(p, goarch.PtrSize); !dynamic.IsDirectIface() {
			p = *(*unsafe.Pointer)(p)
		}
		return detvetHash(dynamic, p, DetvetMix(h, uint64(dynamic.Hash)))
	case abi.Array:
		array := (*abi.ArrayType)(unsafe.Pointer(t))
		if array.Elem.Kind() == abi.Uint8 {
			return DetvetHashString(h, unsafe.String((*byte)(p), array.Len)), false
		}
		for i := range array.Len {
			var part bool
			h, part = detvetHash(array.Elem, unsafe.Add(p, i*array.Elem.Size_), h)
			opaque = opaque || part
		}
		return h, opaque
	case abi.Struct:
		for _, field := range (*abi.StructType)(unsafe.Pointer(t)).Fields {
			if field.Typ.Size_ > 0 && !field.Name.IsBlank() {
				var part bool
				h, part = detvetHash(field.Typ, unsafe.Add(p, field.Offset), h)
				opaque = opaque || part
			}
		}
		return h, opaque
	}
	switch t.Size_ { // an integer or a bool
	case 1:
		return DetvetMix(h, uint64(*(*uint8)(p))), false
	case 2:
		return DetvetMix(h, uint64(*(*uint16)(p))), false
	case 4:
		return DetvetMix(h, uint64(*(*uint32)(p))), false
	}
	return DetvetMix(h, *(*uint64)(p)), false
}

func detvetHashComplex(h uint64, c complex128) (hash uint64, opaque bool) {
	if c != c {
		return DetvetMix(h, 1), true
	}
	for _, f := range [...]float64{real(c), imag(c)} {
		bits := *(*uint64)(unsafe.Pointer(&f))
		if f == 0 { // -0 is the same key
			bits = 0
		}
		h = DetvetMix(h, bits)
	}
	return h, false
}

func (r DetvetRank) before(o DetvetRank) bool {
	return r.hash < o.hash || r.hash == o.hash && r.tie < o.tie
}

// DetvetSort sorts ranks, and reports whether the order of insertion had a say.
func DetvetSort(ranks []DetvetRank) (tied bool) {
	if len(ranks) < 100 {
		detvetQuicksort(ranks)
	} else {
		detvetBucketSort(ranks)
	}
	for i := 1; i < len(ranks); i++ {
		if ranks[i].hash == ranks[i-1].hash {
			return true
		}
	}
	return false
}

// detvetBucketSort groups ranks in place by the top byte of their hashes, and
// then sorts each group. That saves most of quicksort's mispredicted branches.
func detvetBucketSort(r []DetvetRank) {
	var next, end [256]int
	for i := range r {
		end[r[i].hash>>56]++
	}
	for b := 1; b < len(end); b++ {
		next[b] = end[b-1]
		end[b] += end[b-1]
	}
	start := 0
	for b := range end {
		for next[b] < end[b] {
			home := r[next[b]].hash >> 56
			r[next[b]], r[next[home]] = r[next[home]], r[next[b]]
			next[home]++
		}
		detvetQuicksort(r[start:end[b]])
		start = end[b]
	}
}

// detvetQuicksort needs no guard against bad pivots, as slots are in random order.
func detvetQuicksort(r []DetvetRank) {
	for len(r) > 12 {
		pivot, i, j := r[len(r)/2], 0, len(r)-1
		for i <= j {
			for r[i].before(pivot) {
				i++
			}
			for pivot.before(r[j]) {
				j--
			}
			if i <= j {
				r[i], r[j] = r[j], r[i]
				i, j = i+1, j-1
			}
		}
		detvetQuicksort(r[:j+1])
		r = r[i:]
	}
	for i := 1; i < len(r); i++ {
		moving, j := r[i], i
		for ; j > 0 && moving.before(r[j-1]); j-- {
			r[j] = r[j-1]
		}
		r[j] = moving
	}
}

// detvetAddedSince returns ranks whose keys are surely not among the old. Both are sorted.
func detvetAddedSince(ranks, old []DetvetRank) []DetvetRank {
	added, rest := DetvetMake[DetvetRank](len(ranks))[:0], old
	for _, r := range ranks {
		for len(rest) > 0 && rest[0].before(r) {
			rest = rest[1:]
		}
		if len(rest) == 0 || r.before(rest[0]) {
			added = append(added, r)
		}
	}
	if len(ranks)-len(added) == len(old) {
		return added
	}
	// An old key is gone. If it is a pointer, it may have come back with a new rank.
	sure := added[:0]
	for _, r := range added {
		if r.tie == 0 {
			sure = append(sure, r)
		}
	}
	return sure
}
