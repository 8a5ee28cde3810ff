package replay

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"os"
)

// A sketch describes an output as a collection of items, in fixed space. The
// items are its lines or, for JSON, the elements of its arrays and the keys of
// its other objects. Each falls into one of some buckets, by its hash.
type sketch struct {
	unordered uint64 // the same for outputs that differ only in order
	items     int
	buckets   map[uint16]bucket
	labels    uint64 // the same for outputs whose lines agree up to a ':' or '='
	isJSON    bool
	isBinary  bool
}

type bucket struct {
	sum   uint64
	count int
}

const (
	bucketCount = 4096
	// Larger or deeper JSON is compared by lines, to keep memory flat.
	maxJSONSize  = 32 << 20
	maxJSONDepth = 1000
)

var seed = maphash.MakeSeed()

func mix(a, b uint64) uint64 { return maphash.Comparable(seed, [2]uint64{a, b}) }

func (s *sketch) add(item uint64) {
	b := s.buckets[uint16(item%bucketCount)]
	s.buckets[uint16(item%bucketCount)] = bucket{b.sum + item, b.count + 1}
	s.items++
}

func sketchFile(path string) (*sketch, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() <= maxJSONSize {
		if s := sketchJSON(file); s != nil {
			return s, nil
		}
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	s := &sketch{buckets: map[uint16]bucket{}}
	lines := newLineReader(file)
	for lines.next() {
		s.add(lines.sum)
		s.unordered += lines.sum
		s.labels += lines.label()
	}
	s.isBinary = lines.sawZero
	return s, lines.err
}

// sketchJSON returns nil unless r holds one JSON array or object, or several.
func sketchJSON(r io.Reader) *sketch {
	s := &sketch{buckets: map[uint16]bucket{}, isJSON: true}
	decoder := newDecoder(r)
	var documents []uint64
	for len(documents) < 2 {
		token, err := decoder.Token()
		if err == io.EOF && len(documents) == 1 {
			s.unordered = documents[0]
			return s
		} else if _, isDelim := token.(json.Delim); err != nil || !isDelim {
			return nil
		}
		sum, err := s.value(decoder, token, 0, 0, false)
		if err != nil {
			return nil
		}
		documents = append(documents, sum)
	}
	// In a stream of documents, each is an item.
	s = &sketch{buckets: map[uint16]bucket{}, isJSON: true}
	for i := 0; ; i++ {
		var sum uint64
		if i < len(documents) {
			sum = documents[i]
		} else if token, err := decoder.Token(); err == io.EOF {
			return s
		} else if err != nil {
			return nil
		} else if sum, err = s.value(decoder, token, 0, 0, true); err != nil {
			return nil
		}
		s.add(sum)
		s.unordered += sum
	}
}

func newDecoder(r io.Reader) *json.Decoder {
	decoder := json.NewDecoder(bufio.NewReader(r))
	decoder.UseNumber()
	return decoder
}

// value reads the value that starts with token, and returns a hash of it that ignores order.
func (s *sketch) value(decoder *json.Decoder, token json.Token, path uint64, depth int, inItem bool) (uint64, error) {
	open, isDelim := token.(json.Delim)
	if !isDelim {
		return maphash.String(seed, fmt.Sprintf("%T %[1]v", token)), nil
	} else if depth > maxJSONDepth {
		return 0, errors.New("too deep")
	}
	sum := uint64(open)
	for decoder.More() {
		token, err := decoder.Token()
		name := uint64(0)
		if key, ok := token.(string); ok && open == '{' {
			name = maphash.String(seed, key)
			token, err = decoder.Token()
		}
		if err != nil {
			return 0, err
		}
		member, err := s.value(decoder, token, mix(path, name), depth+1, inItem || open == '[')
		if err != nil {
			return 0, err
		}
		sum += mix(name, member)
		if !inItem && open == '[' {
			s.add(mix(path, member))
		} else if !inItem {
			s.add(mix(path, name))
		}
	}
	_, err := decoder.Token()
	return mix(sum, 0), err
}
