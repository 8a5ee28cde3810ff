package snapshot

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
)

// A span is the memory of a region or of a block.
type span struct {
	region     int
	start, end uintptr
	elem       reflect.Type // not an array: [2][3]int is six ints
}

// layOut puts regions that overlap into one block, so that they still do in a copy.
//
//	list.head = &list.root // a pointer into a struct
//	word = line[4:9]       // a slice of another
func (t *taker) layOut() error {
	var spans []span
	for i, from := range t.sources {
		if t.Regions[i].IsMap {
			continue
		}
		elem := from.v.Type().Elem()
		s := span{i, from.v.Pointer(), from.v.Pointer() + uintptr(from.v.Len())*elem.Size(), elem}
		for s.elem.Kind() == reflect.Array {
			s.elem = s.elem.Elem()
		}
		if s.start < s.end {
			spans = append(spans, s)
		}
	}
	slices.SortFunc(spans, func(a, b span) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end), cmp.Compare(a.region, b.region))
	})
	var last span
	for _, s := range spans {
		switch {
		case s.start >= last.end:
			last = s
			t.Blocks = append(t.Blocks, block{Type: t.typeNumber(s.elem)})
		case s.end <= last.end:
		case s.elem == last.elem:
			last.end = s.end
		default:
			return fmt.Errorf("%s and %s overlap in memory, but have different types", t.sources[last.region].path, t.sources[s.region].path)
		}
		b := len(t.Blocks) - 1
		t.Blocks[b].Len = int((last.end - last.start) / last.elem.Size())
		t.Regions[s.region].Block, t.Regions[s.region].Offset = b, int(s.start-last.start)
	}
	return nil
}
