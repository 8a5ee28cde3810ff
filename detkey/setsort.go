package detkey

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
)

// A sorter orders the elements of a set by their bytes.
//
// Comparing byte slices would take most of the time of a large set. So each
// element becomes one integer: its leading bytes, past those that all elements
// share, with its index in the low bits. The integers are sorted, and only
// elements with equal leading bytes are compared in full.
type sorter struct{ keys []uint64 }

// distinct returns the indexes of spans, sorted by the bytes that they locate in
// items, with one of each group of equals. The result is valid until the next call.
func (s *sorter) distinct(items []byte, spans []span) []uint64 {
	indexMask := uint64(1)<<bits.Len(uint(len(spans))) - 1
	shared := sharedPrefix(items, spans)
	keys := s.keys[:0]
	for i, span := range spans {
		keys = append(keys, leadingBytes(span.of(items)[shared:])&^indexMask|uint64(i))
	}
	s.keys = keys
	slices.Sort(keys)

	kept := keys[:0]
	for rest := keys; len(rest) > 0; {
		leading, n := rest[0]&^indexMask, 0
		for ; n < len(rest) && rest[n]&^indexMask == leading; n++ {
			rest[n] &= indexMask
		}
		if n == 1 {
			kept = append(kept, rest[0])
		} else {
			compare := func(a, b uint64) int { return bytes.Compare(spans[a].of(items), spans[b].of(items)) }
			slices.SortFunc(rest[:n], compare)
			kept = append(kept, slices.CompactFunc(rest[:n], func(a, b uint64) bool { return compare(a, b) == 0 })...)
		}
		rest = rest[n:]
	}
	return kept
}

// sharedPrefix returns the number of bytes with which all the items start.
func sharedPrefix(items []byte, spans []span) int {
	if len(spans) == 0 {
		return 0
	}
	prefix := spans[0].of(items)
	for _, s := range spans[1:] {
		item := s.of(items)
		if bytes.HasPrefix(item, prefix) {
			continue
		}
		n := 0
		for n < len(item) && item[n] == prefix[n] {
			n++
		}
		prefix = prefix[:n]
	}
	return len(prefix)
}

// leadingBytes returns the first 8 bytes of b, padded with zeros, as a number that sorts as they do.
func leadingBytes(b []byte) uint64 {
	if len(b) >= 8 {
		return binary.BigEndian.Uint64(b)
	}
	var padded [8]byte
	copy(padded[:], b)
	return binary.BigEndian.Uint64(padded[:])
}
